package io.arangomcp.tools.search;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("cluster")
class VectorSearchTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private McpClient client;

  @BeforeEach
  void createNotes() {
    sandbox.collection(
        "notes",
        "{_key: 'a', v: [1, 0], text: 'apple', shelf: {row: 1}}",
        "{_key: 'b', v: [4, 3], text: 'banana', shelf: {row: 2}}",
        "{_key: 'c', v: [0, 2], text: 'cherry', shelf: {row: 2}}",
        "{_key: 'd', v: [-3, 0], text: 'dates', shelf: {row: 2}}");
    sandbox
        .db()
        .post(
            "/_api/view",
            json(
                "{name: 'words', type: 'arangosearch', links: {notes: {fields: {text: {analyzers: ['text_en']}}}}}"))
        .ok();
    sandbox.db().query("FOR d IN words SEARCH true OPTIONS {waitForSync: true} RETURN 1", Map.of());
    client = sandbox.start("readonly", "MCP_TOOLSETS", "search");
  }

  private void index(String collection, String metric, int dimension, int lists) {
    JsonNode params = Json.object("metric", metric, "dimension", dimension, "nLists", lists);
    sandbox
        .db()
        .post(
            "/_api/index?collection=" + collection,
            Json.object("type", "vector", "fields", List.of("v"), "params", params))
        .ok();
  }

  private static ObjectNode near(String more) {
    return ((ObjectNode)
            json("{collection_name: 'notes', vector_field: 'v', query_vector: [1, 0]}"))
        .setAll((ObjectNode) json(more));
  }

  private ToolReply vector(String more) {
    return client.call("vector-search", near(more));
  }

  private ToolReply hybrid(String more) {
    return client.call(
        "hybrid-search",
        near("{view_name: 'words', text_field: 'text', text_query: 'date'}")
            .<ObjectNode>setAll((ObjectNode) json(more)));
  }

  private static String keys(ToolReply reply) {
    return String.join("", each(reply.data().path("results"), "_key"));
  }

  @ParameterizedTest
  @CsvSource({"cosine, abcd, 1", "l2, acdb, 0", "innerProduct, bacd, 4"})
  void nearerRanksHigherUnderEveryMetric(String metric, String order, double best) {
    index("notes", metric, 2, 1);

    ToolReply found = vector("{metric: '%s'}".formatted(metric));

    assertThat(keys(found)).isEqualTo(order);
    assertThat(found.data().at("/results/0/similarity").asDouble()).isCloseTo(best, within(1e-6));
    assertThat(keys(hybrid("{metric: '%s', text_query: 'unheard'}".formatted(metric))))
        .isEqualTo(order);
  }

  @Test
  void aFilterAppliesBeforeTheLimit() {
    index("notes", "cosine", 2, 1);

    JsonNode data =
        vector(
                "{filters: {'shelf.row': 2}, limit: 1, n_probe: 1, return_fields: ['text'], include_similarity: false}")
            .data();

    assertThat(data.path("results"))
        .isEqualTo(json("[{_key: 'b', _id: 'notes/b', text: 'banana'}]"));
    assertThat(data.path("aql_generated").asText()).contains("APPROX_NEAR_COSINE", "nProbe: 1");
  }

  @Test
  void aServerWhoseIndexTakesNoFilterIsScanned() {
    index("notes", "cosine", 2, 1);
    sandbox
        .simulator()
        .faults()
        .on("GET", "/_api/version")
        .always()
        .answer(Reply.json(200, json("{server: 'arango', version: '3.12.5'}")));
    client = sandbox.start("admin");

    ToolReply found = vector("{filters: {'shelf.row': 2}, limit: 2}");

    assertThat(keys(found)).isEqualTo("bc");
    assertThat(found.data().path("aql_generated").asText()).doesNotContain("APPROX");
    assertThat(found.data().path("note").asText()).contains("3.12.6");
  }

  @ParameterizedTest
  @ValueSource(ints = {1536, 3072})
  void vectorsOfRealModelsAreAccepted(int dimension) {
    Random random = new Random(dimension);
    JsonNode first = Json.array(random.doubles(dimension, -1, 1).boxed().toList());
    JsonNode second = Json.array(random.doubles(dimension, -1, 1).boxed().toList());
    sandbox.collection("wide", "{_key: 'x', v: " + first + "}", "{_key: 'y', v: " + second + "}");
    index("wide", "cosine", dimension, 1);
    client = sandbox.start("admin", "MCP_REPLY_BYTES", "2000000");

    assertThat(keys(vector("{collection_name: 'wide', query_vector: " + second + "}")))
        .isEqualTo("yx");
  }

  @Test
  void whatCannotBeSearchedIsNamed() {
    assertThat(vector("{}").error("tool_error")).contains("no vector index on \"v\"");
    index("notes", "l2", 2, 50);
    assertThat(vector("{}").error("tool_error")).contains("metric l2, not cosine");
    assertThat(vector("{metric: 'l2'}").error("tool_error")).contains("is not trained");
    index("notes", "cosine", 2, 1);

    assertThat(vector("{query_vector: [1, 0, 0]}").error("tool_error"))
        .contains("3 numbers", "dimension 2");
    assertThat(vector("{query_vector: [0, 0]}").error("tool_error")).contains("all zeros");
    assertThat(vector("{query_vector: [1e300, 0]}").error("tool_error")).contains("32-bit");
    assertThat(vector("{query_vector: [1, null]}").error("tool_execution_error"))
        .contains("query_vector");
    assertThat(vector("{collection_name: 'nots'}").error("tool_error"))
        .contains("Did you mean notes?");
    assertThat(hybrid("{text_analyzer: 'text_de'}").error("tool_error"))
        .contains("text_en", "text_de");
    assertThat(hybrid("{text_field: 'shelf'}").error("tool_error")).contains("does not index");
    assertThat(hybrid("{vector_weight: 0, text_weight: 0}").error("tool_error")).contains("both 0");
  }

  @Test
  void hybridResultsAreTheUnionOnScalesOfZeroToOne() {
    index("notes", "cosine", 2, 1);

    // The cosines 1, 0.8, 0 and -1 scale to 1, 0.9, 0.5 and 0; only d has the word.
    JsonNode rows = hybrid("{vector_weight: 0.5, text_weight: 0.4}").data().path("results");
    // Three candidates for one result leave d out of the vector leg.
    JsonNode byWords =
        hybrid("{limit: 1, vector_weight: 0.2, text_weight: 0.8}").data().at("/results/0");

    assertThat(each(rows, "_key")).containsExactly("a", "b", "d", "c");
    assertThat(
            rows.valueStream().mapToDouble(row -> row.path("combined_score").asDouble()).toArray())
        .containsExactly(new double[] {0.5, 0.45, 0.4, 0.25}, within(1e-6));
    assertThat(rows.at("/0/text_score").isNull()).isTrue();
    assertThat(byWords.path("_key").asText()).isEqualTo("d");
    assertThat(byWords.path("vec_score").isNull()).isTrue();
    assertThat(byWords.path("text_score").asDouble()).isPositive();
    assertThat(hybrid("{text_query: ''}").data()).isEqualTo(vector("{}").data());
  }

  @Test
  void hybridSearchTakesASearchAliasView() {
    index("notes", "cosine", 2, 1);
    sandbox
        .db()
        .post(
            "/_api/index?collection=notes",
            json("{type: 'inverted', name: 'inv', fields: [{name: 'text', analyzer: 'text_en'}]}"))
        .ok();
    sandbox
        .db()
        .post(
            "/_api/view",
            json(
                "{name: 'alias', type: 'search-alias', indexes: [{collection: 'notes', index: 'inv'}]}"))
        .ok();
    sandbox.db().query("FOR d IN alias SEARCH true OPTIONS {waitForSync: true} RETURN 1", Map.of());

    assertThat(keys(hybrid("{view_name: 'alias', text_weight: 1}"))).isEqualTo("dabc");
  }

  @Test
  void rulesAndDenialsHold() {
    index("notes", "cosine", 2, 1);

    client = new RulesFixture(sandbox).start("admin", RulesFixture.HIDE_PAYROLL);
    assertThat(keys(hybrid("{}"))).hasSize(4);
    client = new RulesFixture(sandbox).start("admin", "hidden_collections: [notes]");
    vector("{}").error("access_denied");
    hybrid("{}").error("access_denied");
    client = sandbox.start("admin", "MCP_DENIED_TOOLS", "vector-search");
    assertThat(hybrid("{}").isUnavailable()).isTrue();
  }

  @Test
  void aFilterOnAFieldThatNoDocumentHasGetsANotice() {
    index("notes", "cosine", 2, 1);

    assertThat(vector("{filters: {'shelf.rows': 2}}").data().at("/notices/0").asText())
        .contains("Did you mean shelf.row?");
  }
}
