package io.arangomcp.tools.transaction;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.faults.Fault;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.StateDatabase;
import io.arangomcp.testing.ToolReply;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("cluster")
class StreamTransactionTest extends StreamTransactionFixture {
  private void writeWithDocumentAqlAndGraphTools() {
    sandbox
        .db()
        .post(
            "/_api/gharial",
            json(
                "{name: 'g', edgeDefinitions: [{collection: 'links', from: ['notes'], to: ['notes']}]}"))
        .ok();
    begin();
    insert("a").data();
    aql("INSERT {_key: 'b'} INTO notes").data();
    inside(
            "create-edge",
            "graph_name",
            "g",
            "edge_collection_name",
            "links",
            "from_vertex_id",
            "notes/a",
            "to_vertex_id",
            "notes/b")
        .data();
    inside("delete-document", "collection_name", "notes", "document_key_or_id", "old").data();
  }

  @Test
  void itReadsItsOwnWritesWhichNobodyElseSeesAndAnAbortLeavesNothing() {
    writeWithDocumentAqlAndGraphTools();

    inside("read-document", "collection_name", "notes", "document_key_or_id", "b").data();
    assertThat(
            inside("read-aql-query", "aql_query", "FOR n IN notes SORT n._key RETURN n._key")
                .data()
                .path("results"))
        .isEqualTo(json("['a', 'b']"));
    assertThat(
            each(
                inside("graph-neighbors", "graph_name", "g", "start_vertex", "notes/a")
                    .data()
                    .path("results"),
                "_key"))
        .containsExactly("b");
    assertThat(
            inside(
                    "graph-shortest-path",
                    "graph_name",
                    "g",
                    "start_vertex",
                    "notes/a",
                    "target_vertex",
                    "notes/b")
                .data()
                .path("path_length")
                .asInt())
        .isOne();
    assertThat(sandbox.stored("notes")).isEqualTo(BEFORE);
    assertThat(listed()).containsExactly(id);

    inside(ABORT).data();
    inside(ABORT).data();

    assertThat(status()).isEqualTo("aborted");
    assertThat(commit().error("1654")).contains("you aborted it");
    assertThat(listed()).isEmpty();
    assertThat(sandbox.stored("notes")).isEqualTo(BEFORE);
    assertThat(sandbox.stored("links")).isEmpty();
  }

  @Test
  void oneConfirmationOfTheCommitKeepsAll() {
    writeWithDocumentAqlAndGraphTools();

    inside(COMMIT).error("confirmation_required");
    commit().data();
    commit().data();

    assertThat(status()).isEqualTo("committed");
    inside(ABORT).error("1653");
    insert("late").error("1653");
    assertThat(sandbox.stored("notes")).isEqualTo(json("[{_key: 'a'}, {_key: 'b'}]"));
    assertThat(sandbox.stored("links")).hasSize(1);
  }

  @Test
  void aConfirmationIsVoidedByALaterWriteButNotByALaterRead() {
    begin();
    insert("a").data();
    String early = client.token(COMMIT, Json.object("transaction_id", id));
    sandbox.clock().advance(Duration.ofMillis(1));
    aql("REMOVE 'old' IN notes").data();

    inside(COMMIT, "confirmation_token", early).error("confirmation_stale");
    assertThat(sandbox.stored("notes")).isEqualTo(BEFORE);

    String fresh = client.token(COMMIT, Json.object("transaction_id", id));
    aql("FOR n IN notes RETURN n").data();
    inside(COMMIT, "confirmation_token", fresh).data();
    assertThat(sandbox.stored("notes")).isEqualTo(json("[{_key: 'a'}]"));
  }

  @Test
  void itBelongsToItsActorEvenWhenActorsShareADatabaseUser() {
    StateDatabase state = StateDatabase.create(sandbox);
    McpClient owner = actor(state, "ann");
    begin(owner);
    insert("a").data();

    client = actor(state, "bob");
    for (ToolReply reply :
        List.of(
            insert("b"), aql("RETURN 1"), inside("transaction-status"), commit(), inside(ABORT))) {
      reply.error("1655");
    }
    assertThat(listed()).isEmpty();

    client = owner;
    commit().data();
    assertThat(each(sandbox.stored("notes"), "_key")).containsExactly("a", "old");
  }

  private McpClient actor(StateDatabase state, String name) {
    return sandbox
        .startHttp("developer", state.settings("MCP_LEGACY_ACTOR_ID", name))
        .client(name, "Bearer " + HttpSidecar.TOKEN);
  }

  @Test
  void callsSentAtOnceAreRunInTurn() {
    begin();
    ObjectNode increment =
        Json.object(
            "transaction_id",
            id,
            "aql_query",
            "FOR n IN notes UPDATE n WITH {count: n.count + 1} IN notes RETURN NEW.count");
    Fault first = sandbox.simulator().faults().on("POST", "/_api/cursor").stallReply();
    List<CompletableFuture<ToolReply>> calls =
        Stream.generate(() -> client.callLater("execute-aql-query", increment)).limit(6).toList();

    first.awaitHit();
    assertThat(listed()).containsExactly(id);
    assertThat(calls).noneMatch(CompletableFuture::isDone);
    first.close();

    assertThat(calls.stream().map(call -> Await.result(call).data().at("/results/0").asInt()))
        .containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "FOR k IN ['b', 'old'] INSERT {_key: k} INTO notes | 1210",
        "INSERT {} INTO undeclared | 1652"
      })
  void aFailedWriteAbortsItAndSaysSo(String query, String code) {
    sandbox.collection("undeclared");
    begin();
    insert("a").data();

    ToolReply failed = aql(query);

    assertThat(failed.error(code)).contains("was aborted");
    assertThat(failed.details().path("transaction_aborted").asBoolean()).isTrue();
    assertThat(status()).isEqualTo("aborted");
    assertThat(commit().error("1654")).contains("a write in it failed");
    assertThat(sandbox.stored("notes")).isEqualTo(BEFORE);
  }

  @Test
  void soDoesAFailedDocumentAndAPartlyFailedBulk() {
    begin();
    assertThat(insert("old").error("1210")).contains("was aborted");

    begin(client);
    assertThat(
            inside(
                    "create-documents-bulk",
                    "collection_name",
                    "notes",
                    "documents_data",
                    json("[{_key: 'a'}, {_key: 'old'}]"))
                .error("partial_failure"))
        .contains("was aborted");
    commit().error("1654");
    assertThat(sandbox.stored("notes")).isEqualTo(BEFORE);
  }

  @Test
  void refusalsAndFailedReadsLeaveItOpen() {
    begin("MCP_DENIED_TOOLS", "replace-document");
    insert("a").data();

    assertThat(inside("create-collection", "collection_name", "more").error("tool_execution_error"))
        .contains("still open");
    inside("create-view", "view_name", "v", "view_type", "arangosearch")
        .error("tool_execution_error");
    inside("create-document", "collection_name", "notes").error("tool_execution_error");
    inside("read-aql-query", "aql_query", "REMOVE 'a' IN notes").error("aql_policy_denied");
    inside("execute-aql-query", "aql_query", "RETURN 1", "database_name", "_system")
        .error("tool_error");
    assertThat(inside("replace-document").isUnavailable()).isTrue();
    aql("RETURN CALL('UPPER', 'a')").error("confirmation_required");
    aql("REMOVE").error("1501");
    aql("FOR n IN notes RETURN FAIL('no')").error("1569");

    commit().data();
    assertThat(sandbox.stored("notes")).hasSize(2);
    assertThat(sandbox.db().get("/_api/collection/more").status()).isEqualTo(404);
  }

  @Test
  void aCallerOverItsRateCanStillAbort() {
    begin("MCP_ACTOR_RATE_LIMIT_BURST", "1", "MCP_ACTOR_RATE_LIMIT_PER_MINUTE", "1");

    insert("a").error("rate_limit_exceeded");

    assertThat(sandbox.db().get("/_api/transaction/" + id).ok().at("/result/status").asText())
        .isEqualTo("running");
    assertThat(inside(ABORT).data().path("status").asText()).isEqualTo("aborted");
  }

  @Test
  void noReadLeavesACursorThatBlocksIt() {
    begin();
    String many = "FOR i IN 1..3000 RETURN i";

    aql(many).data();
    inside("profile-aql-query", "aql_query", many).data();
    inside("compare-aql-queries", "queries", Collections.nCopies(2, Json.object("aql_query", many)))
        .data();
    assertThat(inside("read-aql-query", "aql_query", many).error("tool_error"))
        .contains("LIMIT", "still open");

    sandbox
        .backend()
        .simulator()
        .ifPresent(simulator -> assertThat(simulator.openCursors()).isZero());
    insert("a").data();
    commit().data();
  }

  @Test
  void mistakesAndTooManyTransactionsAreRefused() {
    begin("MCP_MAX_OPEN_TRANSACTIONS", "1");

    client.call("begin-transaction").error("transaction_limit_exceeded");
    client.call(ABORT, "transaction_id", "write").error("1655");
    assertThat(status()).isEqualTo("running");
    inside(ABORT).data();
    client.call("begin-transaction", "write", List.of("nowhere")).error("1203");
    client.call("begin-transaction", "lock_timeout", -1).error("tool_execution_error");

    id =
        client
            .call("begin-transaction", "read", List.of("links"), "allow_implicit", false)
            .data()
            .path("transaction_id")
            .asText();
    aql("FOR n IN notes RETURN n").error("1652");
  }
}
