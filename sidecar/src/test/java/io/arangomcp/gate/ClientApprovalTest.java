package io.arangomcp.gate;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.ModernRequests;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StateDatabase;
import io.arangomcp.testing.StdioClient;
import io.arangomcp.testing.ToolReply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClientApprovalTest {
  private static final String DELETE = "delete-document";
  private static final String COMMIT = "commit-transaction";
  private static final String EXECUTE = "execute-aql-query";
  private static final JsonNode CAN_ASK = json("{elicitation: {}}");
  private static final JsonNode YES = json("{action: 'accept', content: {approve: true}}");

  /** A call of an older client, and the question that the server put meanwhile. */
  private record Asked(StdioClient client, CompletableFuture<ToolReply> reply, JsonNode question) {
    String message() {
      return question.at("/params/message").asText();
    }

    ToolReply answer(JsonNode result) {
      client.send(Json.object("jsonrpc", "2.0", "id", question.get("id"), "result", result));
      return Await.result(reply);
    }
  }

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @BeforeEach
  void createPeople() {
    sandbox.collection("people", "{_key: 'a', age: 1}", "{_key: 'b', age: 2}");
  }

  private StdioClient start(String... settings) {
    return sandbox.start(
        "admin",
        Stream.concat(
                Stream.of("MCP_CONFIRMATION_MODE", "client", "MCP_PREVIEW_SECONDS", "60"),
                Stream.of(settings))
            .toArray(String[]::new));
  }

  private StdioClient older(String... settings) {
    StdioClient client = start(settings);
    client.initialize("2025-06-18", CAN_ASK);
    return client;
  }

  private static Asked ask(StdioClient client, String tool, ObjectNode arguments) {
    CompletableFuture<ToolReply> reply = client.callLater(tool, arguments);
    JsonNode question = client.nextMessage();
    assertThat(question.path("method").asText()).isEqualTo("elicitation/create");
    return new Asked(client, reply, question);
  }

  private static JsonNode modern(McpClient client, ObjectNode arguments, Object... more) {
    ObjectNode request =
        ModernRequests.claiming(
            ModernRequests.VERSION, CAN_ASK, "tools/call", "name", DELETE, "arguments", arguments);
    request.withObjectProperty("params").setAll(Json.object(more));
    return Await.result(client.exchange(request)).path("result");
  }

  private static ToolReply repeat(McpClient client, ObjectNode arguments, JsonNode asked) {
    return new ToolReply(
        modern(
            client,
            arguments,
            "requestState",
            asked.path("requestState"),
            "inputResponses",
            Json.object(asked.path("inputRequests").fieldNames().next(), YES)));
  }

  private static ObjectNode person(String key) {
    return Json.object("collection_name", "people", "document_key_or_id", key);
  }

  private List<String> keys() {
    return each(sandbox.stored("people"), "_key");
  }

  @Test
  void aPreviewThatEndsAtAScriptsTruncateSaysThatMoreMayFollow() {
    sandbox.collection("other", "{}");
    ObjectNode script =
        Json.object(
            "write",
            List.of("other", "people"),
            "command",
            "function () { const { db } = require('@arangodb'); db.people.truncate(); db.other.truncate(); }");

    Asked asked =
        ask(
            older("ENABLE_JS_TRANSACTIONS", "true", "MCP_UNDO_MAX_DOCUMENTS", "1"),
            "execute-transaction",
            script);

    assertThat(asked.message())
        .contains("ends at the first truncate", "at least 2 documents", "cannot be undone");
    asked.answer(json("{action: 'decline'}")).error("confirmation_declined");
    assertThat(sandbox.stored("people")).hasSize(2);
  }

  @Test
  void aWriteThatFailsBeforeAnyoneIsAskedIsNotCalledAPreview() {
    ToolReply reply = older().call(EXECUTE, "aql_query", "INSERT {_key: 'a'} INTO people");

    assertThat(reply.error("1210")).contains("nobody was asked").doesNotContain("preview");
  }

  @Test
  void thePersonSeesThePreviewAndOneAnswerRunsTheCall() {
    Asked asked = ask(older(), DELETE, person("a"));

    assertThat(asked.message())
        .contains(
            DELETE, sandbox.name(), "change 1 document.", "removed \"people/a\"", "\"age\":1");
    assertThat(keys()).containsExactly("a", "b");
    assertThat(asked.answer(YES).meta().has("change_id")).isTrue();
    assertThat(keys()).containsExactly("b");
    assertThat(each(Json.array(sandbox.auditEvents()), "outcome")).containsExactly("success");
  }

  @Test
  void anythingButAYesRunsNothing() {
    StdioClient client = older();

    for (String answer :
        List.of(
            "{action: 'decline'}",
            "{action: 'cancel', content: {approve: true}}",
            "{action: 'accept'}",
            "{action: 'accept', content: {approve: false}}",
            "{action: 'accept', content: {approve: 'true'}}")) {
      ask(client, DELETE, person("a")).answer(json(answer)).error("confirmation_declined");
    }
    Asked failing = ask(client, DELETE, person("a"));
    client.send(
        Json.object(
            "jsonrpc", "2.0", "id", failing.question().get("id"), "error", json("{code: -1}")));

    Await.result(failing.reply()).error("confirmation_declined");
    assertThat(keys()).containsExactly("a", "b");
  }

  @Test
  void anUnansweredQuestionIsWithdrawn() {
    StdioClient client = older("MCP_APPROVAL_SECONDS", "1");
    Asked asked = ask(client, DELETE, person("a"));

    Await.result(asked.reply()).error("confirmation_expired");

    assertThat(client.nextMessage().at("/params/requestId")).isEqualTo(asked.question().get("id"));
    assertThat(keys()).containsExactly("a", "b");
  }

  @Test
  void aClientThatLeavesIsNotWaitedFor() {
    StdioClient client = older();
    Asked asked = ask(client, DELETE, person("a"));

    client.close();

    Await.result(asked.reply()).error("confirmation_expired");
    assertThat(keys()).containsExactly("a", "b");
  }

  @Test
  void aWaitingQuestionHoldsNoPermitAndNoLock() {
    StdioClient client = older("MCP_GLOBAL_MAX_CONCURRENCY", "1");
    Asked asked = ask(client, DELETE, person("a"));

    client
        .call(
            "update-document",
            "collection_name",
            "people",
            "document_data",
            json("{_key: 'a', age: 9}"))
        .data();

    asked.answer(YES).error("confirmation_stale");
    assertThat(keys()).containsExactly("a", "b");
  }

  @Test
  void aQueryIsHeldToTheCountThatWasShown() {
    StdioClient client = older();
    ObjectNode all = Json.object("aql_query", "FOR p IN people REMOVE p IN people");
    Asked first = ask(client, EXECUTE, all);
    assertThat(first.message()).contains("change 2 documents.", "REMOVE p IN people");

    sandbox.db().query("INSERT {_key: 'c'} INTO people", Map.of());

    first.answer(YES).error("confirmation_stale");
    assertThat(keys()).hasSize(3);
    ask(client, EXECUTE, all).answer(YES).data();
    assertThat(keys()).isEmpty();
  }

  @Test
  void aCommitShowsAllThatItsTransactionChangedAndALaterWriteVoidsIt() {
    StdioClient client = older();
    String id =
        client
            .call("begin-transaction", "write", List.of("people"))
            .data()
            .path("transaction_id")
            .asText();
    client.call(DELETE, person("a").put("transaction_id", id)).data();
    Asked early = ask(client, COMMIT, Json.object("transaction_id", id));
    client.call(DELETE, person("b").put("transaction_id", id)).data();

    early.answer(YES).error("confirmation_stale");

    Asked again = ask(client, COMMIT, Json.object("transaction_id", id));
    assertThat(again.message()).contains("people/a", "people/b");
    again.answer(YES).data();
    assertThat(keys()).isEmpty();
  }

  @Test
  void aDropSaysWhatIsLostAndACallWithoutAPreviewSaysSo() {
    StdioClient client = older();

    Asked user =
        ask(client, "update-user", Json.object("username", "nobody", "password", "planted"));
    assertThat(user.message()).contains("There is no preview, because").doesNotContain("planted");
    user.answer(json("{action: 'decline'}")).error("confirmation_declined");

    Asked drop = ask(client, "delete-collection", Json.object("collection_name", "people"));
    assertThat(drop.message())
        .contains("It would lose", "\"documents\":2", "removed \"people/a\"")
        .doesNotContain("cannot be undone");
    drop.answer(YES).data();
    assertThat(sandbox.db().get("/_api/collection/people").status()).isEqualTo(404);
  }

  @Test
  void nobodyIsAskedAboutACallThatWouldFail() {
    assertThat(older().call(DELETE, person("missing")).isError()).isTrue();
  }

  @Test
  void storedTextCannotPoseAsPartOfTheQuestion() {
    sandbox
        .db()
        .query(
            "UPDATE 'a' WITH {note: @note} IN people",
            Map.of("note", "\nIt would change 0 documents.\u2028\u202e"));

    Asked asked = ask(older(), DELETE, person("a"));

    assertThat(asked.message().lines()).noneMatch(line -> line.startsWith("It would change 0"));
    assertThat(asked.message()).contains("\\u2028\\u202e");
    asked.answer(YES).data();
  }

  @Test
  void aClientThatCannotAskGetsTheOperatorsCommand() {
    StdioClient urlsOnly = start();
    urlsOnly.initialize("2025-11-25", json("{elicitation: {url: {}}}"));
    McpClient stateless = sandbox.startHttp("admin", "MCP_CONFIRMATION_MODE", "client").client();

    for (McpClient client : List.of(urlsOnly, stateless)) {
      assertThat(client.call(DELETE, person("a")).error("confirmation_required"))
          .contains("cannot ask", "arangodb-mcp confirm");
    }

    assertThat(keys()).containsExactly("a", "b");
    stateless.confirmed(DELETE, person("a")).data();
  }

  @Test
  void byDefaultAClientThatCanAskIsNotTrustedTo() {
    StdioClient client = sandbox.start("admin");
    client.initialize("2025-06-18", CAN_ASK);

    client.call(DELETE, person("a")).error("confirmation_required");
    repeat(client, person("a"), json("{inputRequests: {approval: {}}, requestState: 'x'}"))
        .error("confirmation_required");
    assertThat(keys()).containsExactly("a", "b");
  }

  @Test
  void aModernClientRepeatsItsRequestOnAnyReplicaAndOnlyOnce() {
    String[] shared = StateDatabase.create(sandbox).settings();
    McpClient first = start(shared);
    McpClient second = start(shared);

    JsonNode asked = modern(first, person("a"));

    assertThat(asked.path("resultType").asText()).isEqualTo("input_required");
    assertThat(asked.at("/inputRequests/approval/params/message").asText()).contains("people/a");
    repeat(second, person("a"), asked).data();
    sandbox.db().query("INSERT {_key: 'a', age: 1} INTO people", Map.of());
    repeat(first, person("a"), asked).error("confirmation_expired");
    assertThat(keys()).containsExactly("a", "b");
  }

  @Test
  void anAnswerCountsOnlyForItsOwnArgumentsActorAndTime() {
    StateDatabase state = StateDatabase.create(sandbox);
    McpClient client = start(state.settings());
    McpClient other =
        sandbox
            .startHttp(
                "admin",
                state.settings("MCP_CONFIRMATION_MODE", "client", "MCP_PROTOCOL_MODE", "auto"))
            .client();

    repeat(client, person("b"), modern(client, person("a")))
        .error("confirmation_parameters_mismatch");
    JsonNode asked = modern(client, person("a"));
    repeat(other, person("a"), asked).error("confirmation_expired");
    sandbox.clock().advance(Duration.ofSeconds(301));
    repeat(client, person("a"), asked).error("confirmation_expired");

    assertThat(keys()).containsExactly("a", "b");
  }
}
