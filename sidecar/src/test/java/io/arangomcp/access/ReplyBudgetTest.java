package io.arangomcp.access;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("cluster")
class ReplyBudgetTest {
  private static final int ROWS = 1200;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private void createStar() {
    sandbox.collection("places", "{_key: 'hub'}");
    sandbox.edgeCollection("roads");
    sandbox
        .db()
        .query(
            "FOR i IN 1..@rows INSERT {_key: TO_STRING(i), kind: 'town', text: REPEAT('x', 200)} INTO places"
                + " INSERT {_from: 'places/hub', _to: NEW._id} INTO roads",
            Map.of("rows", ROWS));
  }

  private static List<JsonNode> everyRow(
      McpClient client, String tool, String list, ObjectNode arguments) {
    List<JsonNode> rows = new ArrayList<>();
    while (true) {
      JsonNode page = client.call(tool, arguments).data();
      assertThat(Json.bytes(page).length).isLessThan(42_000);
      page.path(list).forEach(rows::add);
      if (!page.hasNonNull("cursor")) {
        return rows;
      }
      assertThat(page.path("has_more").asBoolean()).isTrue();
      assertThat(page.path("notices").toString()).contains("more follow", "cursor");
      arguments = arguments.deepCopy().set("cursor", page.get("cursor"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"graph-neighbors", "graph-traverse"})
  void aWalkGivesEveryRowWithinItsLimit(String tool) {
    createStar();

    List<JsonNode> rows =
        everyRow(
            sandbox.start("admin"),
            tool,
            "results",
            (ObjectNode)
                json("{start_vertex: 'places/hub', edge_collections: ['roads'], limit: 2000}"));

    assertThat(rows).hasSize(ROWS).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"graph-neighbors", "graph-traverse"})
  void aWalkPastItsLimitGivesAQueryForEveryRow(String tool) {
    createStar();
    McpClient client = sandbox.start("admin");
    JsonNode walk =
        client
            .call(
                tool,
                "start_vertex",
                "places/hub",
                "edge_collections",
                List.of("roads"),
                "limit",
                2)
            .data();

    List<JsonNode> rows = new ArrayList<>();
    JsonNode page = client.call("read-aql-query", (ObjectNode) walk.path("all_rows")).data();
    page.path("results").forEach(rows::add);
    while (page.path("has_more").asBoolean()) {
      page = client.call("read-aql-query", "cursor", page.path("cursor")).data();
      page.path("results").forEach(rows::add);
    }

    assertThat(walk.path("notices").toString()).contains("read-aql-query", "all_rows");
    assertThat(rows).hasSize(ROWS).doesNotHaveDuplicates().containsAll(walk.path("results"));
  }

  @Test
  void aCheckedScriptsResultHasTheBudgetOfARead() {
    JsonNode data =
        sandbox
            .start("admin", "ENABLE_JS_TRANSACTIONS", "true")
            .call("check-transaction", "command", "function () { return 'x'.repeat(200000); }")
            .data();

    assertThat(Json.bytes(data).length).isLessThan(42_000);
    assertThat(data.path("result").asText()).endsWith("<cut from 200000 characters>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"list-collections", "describe-schema"})
  void aListingGoesOnPastAThousand(String tool) {
    sandbox.simulator();
    IntStream.range(0, 1010).forEach(i -> sandbox.collection("c" + i));

    assertThat(everyRow(sandbox.start("readonly"), tool, "collections", Json.object()))
        .hasSize(1010)
        .doesNotHaveDuplicates();
  }

  @Test
  void aFilterSaysWhereToGoOnAndSkipsNothing() {
    createStar();
    McpClient client = sandbox.start("readonly");
    List<String> keys = new ArrayList<>();

    JsonNode page;
    do {
      page =
          client
              .call(
                  "read-documents-with-filter",
                  "collection_name",
                  "places",
                  "filters",
                  json("{kind: 'town'}"),
                  "limit",
                  1000,
                  "skip",
                  keys.size())
              .data();
      keys.addAll(each(page.path("documents"), "_key"));
      assertThat(Json.bytes(page).length).isLessThan(42_000);
      assertThat(page.path("note").asText())
          .contains(page.path("has_more").asBoolean() ? "skip " + keys.size() : "No further");
    } while (page.path("has_more").asBoolean());

    assertThat(keys).hasSize(ROWS).doesNotHaveDuplicates();
  }

  @Test
  void aCommittedWriteWithAHugeResultSucceedsAndItsCursorRunsNothingAgain() {
    createStar();
    McpClient client = sandbox.start("developer");
    String query =
        "FOR p IN places UPDATE p WITH {n: p.n + 1} IN places RETURN MERGE(NEW, {wide: REPEAT('y', 3000)})";

    JsonNode first = client.confirmed("execute-aql-query", "aql_query", query).data();
    JsonNode second =
        client.call("execute-aql-query", "aql_query", query, "cursor", first.path("cursor")).data();

    assertThat(first.path("count").asInt()).isEqualTo(ROWS + 1);
    assertThat(first.path("notices").toString())
        .contains("first 1000 of 1201", "too large to keep");
    assertThat(each(second.path("results"), "_key"))
        .isNotEmpty()
        .doesNotContainAnyElementsOf(each(first.path("results"), "_key"));
    assertThat(each(sandbox.stored("places"), "n")).containsOnly("1");
  }

  @Test
  void anArgumentBesideACursorIsHonouredOrRefused() {
    McpClient client = sandbox.start("developer");
    JsonNode cursor =
        client
            .call(
                "read-aql-query", "aql_query", "FOR i IN 1..500 RETURN {i, v: 1..100}", "limit", 2)
            .data()
            .path("cursor");

    assertThat(
            client
                .call("read-aql-query", "cursor", cursor, "database_name", "_system")
                .error("tool_execution_error"))
        .contains("database_name");
    assertThat(
            client
                .call("read-aql-query", "cursor", cursor, "transaction_id", "1")
                .error("tool_execution_error"))
        .contains("transaction_id");
    JsonNode page =
        client
            .call(
                "read-aql-query",
                "cursor",
                cursor,
                "limit",
                7,
                "include_vectors",
                true,
                "database_name",
                sandbox.name())
            .data();

    assertThat(each(page.path("results"), "i")).containsExactly("3", "4", "5", "6", "7", "8", "9");
    assertThat(page.at("/results/0/v")).hasSize(100);
  }

  @Test
  void anOperatorCanRaiseTheBudgetForPrograms() {
    createStar();

    JsonNode data =
        sandbox
            .start("developer", "MCP_REPLY_BYTES", "2000000")
            .call("execute-aql-query", "aql_query", "FOR p IN places LIMIT 1000 RETURN p")
            .data();

    assertThat(data.path("results")).hasSize(1000);
    assertThat(data.has("notices")).isFalse();
  }

  @Test
  void aDocumentPastTheUsualLimitsOfJsonIsWrittenAndReadTruthfully() {
    sandbox.collection("wide");
    sandbox
        .db()
        .post(
            "/_api/cursor",
            Map.of(
                "query",
                "INSERT {_key: 'a', n: 0, [@name]: 1} INTO wide",
                "bindVars",
                Map.of("name", "k".repeat(50_001))))
        .ok();
    McpClient client = sandbox.start("developer");

    client
        .call(
            "update-document",
            "collection_name",
            "wide",
            "document_data",
            json("{_key: 'a', n: 1}"))
        .data();

    assertThat(
            client
                .call("read-document", "collection_name", "wide", "document_key_or_id", "a")
                .data()
                .at("/document/n")
                .asInt())
        .isEqualTo(1);
  }
}
