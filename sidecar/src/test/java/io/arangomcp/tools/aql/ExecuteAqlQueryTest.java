package io.arangomcp.tools.aql;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.ReceivedRequest;
import io.arangomcp.simulator.faults.Fault;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class ExecuteAqlQueryTest {
  private static final String TOOL = "execute-aql-query";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void readsWithoutConfirmation() {
    sandbox.collection("people", "{_key: 'ann', id: 9007199254740993}");

    JsonNode data =
        sandbox
            .start("developer")
            .call(
                TOOL,
                "aql_query",
                "FOR p IN people FILTER p._key == @k RETURN p.id",
                "bind_vars",
                json("{k: 'ann'}"))
            .data();

    assertThat(data.path("results")).isEqualTo(json("[9007199254740993]"));
    assertThat(data.path("classification").asText()).isEqualTo("read");
    assertThat(data.path("database_queried").asText()).isEqualTo(sandbox.name());
    assertThat(data.path("extra_stats").fieldNames())
        .toIterable()
        .contains("modified", "scanned_full", "execution_time");
  }

  @Test
  void aMutationAtAnyDepthWaitsForConfirmation() {
    sandbox.collection("people", "{_key: 'ann'}");
    McpClient client = sandbox.start("developer");
    String query = "LET gone = (FOR p IN people REMOVE p IN people RETURN OLD._key) RETURN gone";

    ToolReply refused = client.call(TOOL, "aql_query", query);

    refused.error("confirmation_required");
    assertThat(refused.details().path("mutation_nodes")).isEqualTo(json("['remove']"));
    assertThat(sandbox.stored("people")).hasSize(1);
    assertThat(
            client.confirmed(TOOL, "aql_query", query).data().at("/extra_stats/modified").asInt())
        .isOne();
    assertThat(sandbox.stored("people")).isEmpty();
    assertThat(sandbox.start("readonly").call(TOOL, "aql_query", "RETURN 1").isUnavailable())
        .isTrue();
  }

  @Test
  void soDoesAQueryThatTheParserCannotSeeInto() {
    McpClient client = sandbox.start("developer");
    String query = "RETURN CALL('UPPER', 'a')";

    client.call(TOOL, "aql_query", query).error("confirmation_required");
    JsonNode data = client.confirmed(TOOL, "aql_query", query).data();

    assertThat(data.path("classification").asText()).isEqualTo("ambiguous");
    assertThat(data.path("results")).isEqualTo(json("['A']"));
  }

  @Test
  void reportsTruncationOnlyWhenRowsWereLeftOutAndKeepsEveryWrite() {
    sandbox.collection("numbers");
    McpClient client = sandbox.start("developer");

    ToolReply exact = client.call(TOOL, "aql_query", "FOR i IN 1..1000 RETURN i");
    ToolReply cut =
        client.confirmed(TOOL, "aql_query", "FOR i IN 1..2500 INSERT {i} INTO numbers RETURN i");

    assertThat(exact.data().path("results")).hasSize(1000);
    assertThat(exact.meta().at("/policy/truncation").isMissingNode()).isTrue();
    assertThat(cut.data().path("results")).hasSize(1000);
    assertThat(cut.data().path("count").asInt()).isEqualTo(2500);
    assertThat(cut.meta().at("/policy/truncation/fields"))
        .isEqualTo(json("[{path: 'results', actual: 2500, returned: 1000, maximum: 1000}]"));
    assertThat(sandbox.db().query("RETURN LENGTH(numbers)")).isEqualTo(json("[2500]"));
  }

  @Test
  void fetchesOneBatchAndNeverStreams() {
    McpClient client = sandbox.start("developer");
    List<ReceivedRequest> requests = new CopyOnWriteArrayList<>();
    sandbox.closing(sandbox.simulator().onRequest(requests::add));

    client.call(TOOL, "aql_query", "FOR i IN 1..5000 RETURN i").data();

    assertThat(requests)
        .filteredOn(
            request ->
                request.method().equals("POST") && request.route().startsWith("/_api/cursor"))
        .singleElement()
        .satisfies(
            request -> assertThat(request.json().at("/options/stream").asBoolean()).isFalse());
  }

  @Test
  void aQueryThatFailsHalfWayChangesNothing() {
    sandbox.collection("people", "{_key: 'c'}");

    String message =
        sandbox
            .start("developer")
            .confirmed(TOOL, "aql_query", "FOR k IN ['a', 'b', 'c'] INSERT {_key: k} INTO people")
            .error("1210");

    assertThat(message).contains("Nothing was changed");
    assertThat(sandbox.stored("people")).isEqualTo(json("[{_key: 'c'}]"));
  }

  @Test
  void theServerEndsAQueryAtItsTimeAndMemoryLimits() {
    McpClient client = sandbox.start("developer", "MCP_AQL_MEMORY_LIMIT_MB", "1");

    client.call(TOOL, "aql_query", "RETURN SLEEP(20)", "max_runtime", 0.05).error("1500");
    client.call(TOOL, "aql_query", "FOR i IN 1..1000000 SORT -i RETURN {i}").error("32");
    for (double asked : new double[] {-1, 0, 31, 1e300}) {
      assertThat(
              client
                  .call(TOOL, "aql_query", "RETURN 1", "max_runtime", asked)
                  .data()
                  .path("max_runtime")
                  .asDouble())
          .isEqualTo(30);
    }
  }

  @Test
  void aCommitWithoutAnAnswerIsReportedAsUnknownAndNotSentAgain() {
    sandbox.collection("people");
    McpClient client = sandbox.start("developer");
    Fault lost = sandbox.simulator().faults().on("PUT", "/_api/transaction/").always().loseReply();

    String message =
        client.confirmed(TOOL, "aql_query", "INSERT {} INTO people").error("write_outcome_unknown");

    assertThat(message).contains("unknown").doesNotContain("Nothing was changed");
    assertThat(lost.hits()).isOne();
    assertThat(sandbox.stored("people")).hasSize(1);
  }

  @Test
  void aWriteWhoseAnswerIsLostBeforeTheCommitIsUndone() {
    sandbox.collection("people");
    McpClient client = sandbox.start("developer");
    Fault lost = sandbox.simulator().faults().on("POST", "/_api/cursor").always().loseReply();

    String message =
        client.confirmed(TOOL, "aql_query", "INSERT {} INTO people").error("database_unreachable");

    assertThat(message).contains("Nothing was changed");
    assertThat(lost.hits()).isOne();
    lost.close();
    assertThat(sandbox.stored("people")).isEmpty();
  }

  @Test
  void anExclusiveUpsertWaitsForOtherWritersAsItWouldAlone() {
    sandbox.collection("counters");
    McpClient client = sandbox.start("developer");
    ObjectNode arguments =
        Json.object(
            "aql_query",
            "LET pause = SLEEP(0.1) UPSERT {name: 'hits'} INSERT {_key: 'hits', name: 'hits', n: 1, pause} UPDATE {n: OLD.n + 1} IN @@c OPTIONS {exclusive: @alone}",
            "bind_vars",
            json("{'@c': 'counters', alone: true}"));

    List<CompletableFuture<ToolReply>> calls =
        IntStream.range(0, 4)
            .mapToObj(
                _ ->
                    client.callLater(
                        TOOL,
                        arguments
                            .deepCopy()
                            .put("confirmation_token", client.token(TOOL, arguments))))
            .toList();

    calls.forEach(call -> call.join().data());
    assertThat(sandbox.stored("counters").findValuesAsText("n")).containsExactly("4");
    assertThat(
            client.call(TOOL, arguments.put("dry_run", true)).data().path("would_change").asInt())
        .isOne();
  }
}
