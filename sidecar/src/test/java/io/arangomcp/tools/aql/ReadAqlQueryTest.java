package io.arangomcp.tools.aql;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("cluster")
class ReadAqlQueryTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private ToolReply read(String query, Object... bindVars) {
    return sandbox
        .start("readonly")
        .call("read-aql-query", "aql_query", query, "bind_vars", Json.object(bindVars));
  }

  @Test
  void answersWithBoundValuesAndCollections() {
    sandbox.collection("größe + 100%", "{_key: 'a', n: 1}", "{_key: 'b', n: 2}");

    JsonNode page =
        read("FOR d IN @@c FILTER d.n > @n RETURN d._key", "@c", "größe + 100%", "n", 1).data();

    assertThat(page).isEqualTo(json("{results: ['b'], count: 1, has_more: false, cursor: null}"));
  }

  @Test
  void valuesComeBackAsStored() {
    String stored =
        "{\"_key\":\"k\",\"big\":9223372036854775807,\"low\":-9007199254740993,\"part\":0.1,\"tiny\":5e-324,\"text\":\"e\u0301 \u00e9 😀 \\u0000 \\\"\"}";
    sandbox.collection("things", stored);

    ToolReply reply = read("FOR d IN things RETURN UNSET(d, '_id', '_rev')");

    assertThat(reply.data().at("/results/0")).isEqualTo(Json.parse(stored));
    assertThat(reply.text()).contains("9223372036854775807", "-9007199254740993");
    assertThat(Json.parse(reply.text())).isEqualTo(reply.envelope());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT {} INTO things",
        "FOR d IN things UPDATE d WITH {n: 2} IN things",
        "FOR d IN things REPLACE d WITH {} IN things",
        "UPSERT {n: 1} INSERT {} UPDATE {} IN things",
        "RETURN LENGTH(FOR a IN 1..2 LET b = (FOR d IN things REMOVE d IN things) RETURN b)",
        "/* RETURN 1 */ remove 'a' in `things`",
        "RETURN my::fn(1)",
        "RETURN call('CONCAT', 1)",
        "RETURN APPLY('CONCAT', [1])",
        "FOR g IN _graphs RETURN g",
        "RETURN DOCUMENT('_graphs/g')",
        "RETURN DOCUMENT('_graphs', 'g')",
        "RETURN LENGTH(_graphs)",
        "RETURN COLLECTION_COUNT('_graphs')"
      })
  void refusesWhatIsNotAPlainRead(String query) {
    sandbox.collection("things", "{_key: 'a', n: 1}");

    read(query).error("aql_policy_denied");

    assertThat(sandbox.stored("things")).isEqualTo(json("[{_key: 'a', n: 1}]"));
  }

  @Test
  void refusesV8() {
    assumeTrue(sandbox.backend().majorVersion() == 3, "version 4 has no V8");

    assertThat(read("RETURN V8(1)").error("aql_policy_denied")).contains("V8");
  }

  @Test
  void refusesASystemCollectionBehindABindVariable() {
    read("FOR g IN @@c RETURN g", "@c", "_graphs").error("aql_policy_denied");
    read("RETURN DOCUMENT(@id)", "id", "_graphs/g").error("aql_policy_denied");
  }

  @Test
  void wordsOfWritingInTextAreJustText() {
    assertThat(
            read("RETURN {'insert': 'REMOVE d IN _users'} // UPDATE")
                .data()
                .at("/results/0/insert")
                .asText())
        .isEqualTo("REMOVE d IN _users");
  }

  @Test
  void errorsCarryArangoDbsNumberAndPosition() {
    ToolReply reply = read("FOR d IN 1..2\nRETURN RETURN");

    assertThat(reply.error("1501")).contains("syntax error");
    assertThat(reply.details().at("/position/line").asInt()).isEqualTo(2);
    read("FOR d IN nowhere RETURN d").error("1203");
    read("RETURN @missing").error("1551");
  }

  @Test
  void warningsAreShown() {
    assertThat(read("RETURN 1 / 0").data().at("/notices/0").asText()).contains("1562");
  }

  @Test
  void embeddingsShrinkUnlessAskedFor() {
    McpClient client = sandbox.start("readonly");
    String query = "RETURN {embedding: 1..1536, position: [1, 2]}";

    assertThat(client.call("read-aql-query", "aql_query", query).data().at("/results/0"))
        .isEqualTo(json("{embedding: '<1536 numbers omitted>', position: [1, 2]}"));
    assertThat(
            client
                .call("read-aql-query", "aql_query", query, "include_vectors", true)
                .data()
                .at("/results/0/embedding"))
        .hasSize(1536);
  }

  @Test
  void acceptsTheHabitsOfClients() {
    JsonNode page =
        sandbox
            .start("readonly")
            .call(
                "read-aql-query",
                "aql_query",
                "FOR i IN 1..@n RETURN i",
                "bind_vars",
                "{\"n\": 10}",
                "limit",
                "10",
                "cursor",
                "",
                "database_name",
                null,
                "include_vectors",
                "False")
            .data();

    assertThat(page.path("count").asInt()).isEqualTo(10);
    assertThat(page.path("has_more").asBoolean()).isFalse();
  }

  @Test
  void aWrongArgumentIsNamedWithWhatItTakes() {
    McpClient client = sandbox.start("readonly");

    assertThat(
            client
                .call("read-aql-query", "aql_query", "RETURN 1", "limit", "ten")
                .error("tool_execution_error"))
        .contains("limit takes a whole number from 1 up to 1000");
    assertThat(
            client
                .call("read-aql-query", "aql_query", "RETURN 1", "bind_vars", "{a: 1}")
                .error("tool_execution_error"))
        .contains("bind_vars takes a JSON object");
    assertThat(client.call("read-aql-query").error("tool_execution_error")).contains("aql_query");
  }
}
