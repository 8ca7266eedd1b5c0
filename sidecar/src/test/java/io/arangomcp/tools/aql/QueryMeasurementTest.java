package io.arangomcp.tools.aql;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("cluster")
class QueryMeasurementTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private McpClient client;

  @BeforeEach
  void start() {
    sandbox.collection("people", "{_key: 'ann', age: 30}", "{_key: 'bob', age: 40}");
    client = sandbox.start("developer");
  }

  private JsonNode compare(String... queries) {
    return client
        .call(
            "compare-aql-queries",
            "queries",
            Stream.of(queries).map(query -> Json.object("aql_query", query)).toList())
        .data();
  }

  @Test
  void aProfileNamesScansAndIndexes() {
    String query = "FOR p IN people FILTER p.age == 40 RETURN p._key";
    JsonNode scanning = client.call("profile-aql-query", "aql_query", query).data();
    sandbox
        .db()
        .post(
            "/_api/index?collection=people",
            json("{type: 'persistent', name: 'by_age', fields: ['age']}"))
        .ok();
    JsonNode indexed =
        client.call("profile-aql-query", "aql_query", query, "profile_level", 7).data();
    JsonNode brief =
        client.call("profile-aql-query", "aql_query", query, "profile_level", 0).data();

    assertThat(scanning.path("results")).isEqualTo(json("['bob']"));
    assertThat(scanning.at("/scan_statistics/documents_full_scanned").asInt()).isEqualTo(2);
    assertThat(scanning.path("indexes_used")).isEmpty();
    assertThat(indexed.path("profile_level").asInt()).isEqualTo(2);
    assertThat(indexed.path("indexes_used"))
        .isEqualTo(
            json(
                "[{collection: 'people', name: 'by_age', type: 'persistent', fields: ['age'], access_node: 'IndexNode'}]"));
    assertThat(Json.strings(indexed.path("optimizer_rules_applied"))).contains("use-indexes");
    assertThat(brief.path("profile_level").asInt()).isOne();
    assertThat(brief.path("execution_plan").isNull()).isTrue();
    assertThat(brief.path("stage_timings").has("executing")).isTrue();
  }

  @Test
  void aProfileCountsTheRowsThatItLeavesOut() {
    ToolReply reply = client.call("profile-aql-query", "aql_query", "FOR i IN 1..1001 RETURN i");

    assertThat(reply.data().path("result_count").asInt()).isEqualTo(1001);
    assertThat(reply.meta().at("/policy/truncation/fields/0/actual").asInt()).isEqualTo(1001);
  }

  @Test
  void neitherToolRunsAnythingButAPlainRead() {
    String removal = "FOR p IN people REMOVE p IN people";

    client.call("profile-aql-query", "aql_query", removal).error("aql_policy_denied");
    client
        .call("profile-aql-query", "aql_query", "RETURN APPLY('UPPER', ['a'])")
        .error("aql_policy_denied");
    JsonNode refused = compare(removal, "RETURN 1").at("/per_query/0");

    assertThat(refused.path("error_code").asText()).isEqualTo("aql_policy_denied");
    assertThat(refused.path("mutation_nodes")).isEqualTo(json("['remove']"));
    assertThat(sandbox.stored("people")).hasSize(2);
  }

  @Test
  void rowsAreComparedAsMultisets() {
    JsonNode data =
        compare(
            "FOR r IN [{a: 1, b: 2}, 1, 1, 2] RETURN r",
            "FOR r IN [2.0, 1, {b: 2, a: 1.0}, 1] RETURN r",
            "FOR r IN [{a: 1, b: 2}, 1, 2, 2] RETURN r",
            "FOR r IN [{a: 1, b: 2}, '1', 1, 2] RETURN r",
            "RETURN 9007199254740992",
            "RETURN 9007199254740993");

    assertThat(data.path("equivalence_groups"))
        .isEqualTo(
            json("[['query_1', 'query_2'], ['query_3'], ['query_4'], ['query_5'], ['query_6']]"));
    assertThat(data.path("functionally_equivalent").asBoolean()).isFalse();
    assertThat(data.path("not_equivalent_warning").asText()).contains("different rows");
    assertThat(data.at("/fastest_equivalent/equivalent_group"))
        .isEqualTo(json("['query_1', 'query_2']"));
    assertThat(data.at("/per_query/0/result_signature").asText()).matches("[0-9a-f]{64}");
  }

  @Test
  void aWholeNumberIsTheSameRowHoweverItIsWritten() {
    assertThat(
            Stream.of("[100, 0]", "[1e2, -0.0]", "[100.0, 0.0]")
                .map(
                    row -> {
                      RowMultiset rows = new RowMultiset();
                      rows.add(json(row));
                      return rows.signature();
                    })
                .distinct())
        .hasSize(1);
  }

  @Test
  void rowsBeyondTheRowLimitAreComparedToo() {
    JsonNode data =
        compare(
            "FOR i IN 1..2100 RETURN i",
            "FOR i IN 2100..1 RETURN i",
            "FOR i IN 1..2100 RETURN i == 2100 ? 0 : i");

    assertThat(data.path("equivalence_groups"))
        .isEqualTo(json("[['query_1', 'query_2'], ['query_3']]"));
    assertThat(data.at("/per_query/0/result_count").asInt()).isEqualTo(2100);
  }

  @Test
  void theFasterOfTwoEquivalentQueriesIsNamedAfterSeveralRuns() {
    JsonNode data = compare("RETURN SLEEP(0.1)", "RETURN null");

    assertThat(data.path("functionally_equivalent").asBoolean()).isTrue();
    assertThat(data.at("/per_query/0/run_seconds")).hasSize(5);
    assertThat(data.at("/fastest_equivalent/label").asText()).isEqualTo("query_2");
    assertThat(data.at("/fastest_equivalent/within_noise").isBoolean()).isTrue();
    assertThat(data.path("not_equivalent_warning").isNull()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "10 11 12 11 10, 20 21 22 21 20, true",
    "10 11 25 11 10, 20 21 22 21 20, false",
    "0.1 0.1 0.1 0.1 0.1, 0.5 0.5 0.5 0.5 0.5, false",
    "100 100 100 100 100, 105 105 105 105 105, false",
    "1000, 2000, false",
    "1000, 9000, true"
  })
  void aLeadCountsOnlyIfNoiseCannotExplainIt(String millis, String otherMillis, boolean clear) {
    assertThat(timings(millis).clearlyBeats(timings(otherMillis))).isEqualTo(clear);
  }

  private static Timings timings(String millis) {
    return new Timings(
        Stream.of(millis.split(" ", -1)).map(run -> Double.parseDouble(run) / 1000).toList());
  }

  @Test
  void aFailedQueryDoesNotFailTheComparison() {
    JsonNode data =
        client
            .call(
                "compare-aql-queries",
                "queries",
                json(
                    "[{label: 'good', aql_query: 'RETURN @a', bind_vars: {a: 1}}, {aql_query: 'RETURN +'}, {query: 'RETURN 1'}]"))
            .data();

    assertThat(each(data.path("per_query"), "label")).containsExactly("good", "query_2", "query_3");
    assertThat(each(data.path("per_query"), "error_code"))
        .containsExactly("", "1501", "invalid_input");
    assertThat(data.path("profiled_count").asInt()).isOne();
    assertThat(data.path("functionally_equivalent").asBoolean()).isFalse();
    assertThat(data.path("fastest_equivalent").isNull()).isTrue();
  }

  @Test
  void aComparisonNeedsTwoDistinctLabelsAndADatabase() {
    ToolReply single =
        client.call("compare-aql-queries", "queries", json("[{aql_query: 'RETURN 1'}]"));

    single.error("invalid_input");
    assertThat(single.details().path("query_count").asInt()).isOne();
    client
        .call(
            "compare-aql-queries",
            "queries",
            json("[{label: 'a', aql_query: 'RETURN 1'}, {label: 'a', aql_query: 'RETURN 2'}]"))
        .error("invalid_input");
    client
        .call(
            "compare-aql-queries",
            "queries",
            json("[{aql_query: 'RETURN 1'}, {aql_query: 'RETURN 2'}]"),
            "database_name",
            "nowhere")
        .error("1228");
  }

  @Test
  void theSameQueryTwiceDiffersOnlyByNoise() {
    JsonNode fastest = compare("RETURN 1", "RETURN 1").path("fastest_equivalent");

    assertThat(fastest.path("within_noise").asBoolean()).isTrue();
    assertThat(fastest.path("note").asText()).contains("within noise");
  }
}
