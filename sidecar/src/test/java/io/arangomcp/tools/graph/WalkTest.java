package io.arangomcp.tools.graph;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class WalkTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private McpClient client;

  /**
   * Two roads lead from a to b. The cheapest way from a to d passes b and c; the shortest is
   * direct.
   */
  @BeforeEach
  void start() {
    sandbox.collection(
        "towns",
        "{_key: 'a'}",
        "{_key: 'b', at: {coast: true}}",
        "{_key: 'c', 'at.coast': true}",
        "{_key: 'd', at: {coast: true}}",
        "{_key: 'island'}");
    sandbox.edgeCollection(
        "roads",
        road("a", "b", 1),
        road("a", "b", 2),
        road("b", "c", 1),
        road("c", "d", 1),
        road("a", "d", 9));
    sandbox
        .db()
        .post(
            "/_api/gharial",
            json(
                "{name: 'map', edgeDefinitions: [{collection: 'roads', from: ['towns'], to: ['towns']}]}"))
        .ok();
    client = sandbox.start("readonly", "MCP_TOOLSETS", "graph");
  }

  private static String road(String from, String to, int km) {
    return "{_from: 'towns/%s', _to: 'towns/%s', km: %s}".formatted(from, to, km);
  }

  private ToolReply walk(String tool, String more) {
    return client.call(
        tool,
        Json.object("start_vertex", "towns/a", "graph_name", "map")
            .<ObjectNode>setAll((ObjectNode) json(more)));
  }

  private static List<String> keys(ToolReply reply, String pointer) {
    return reply
        .data()
        .path("results")
        .valueStream()
        .map(row -> row.at(pointer + "/_key").asText())
        .toList();
  }

  @Test
  void traversesByDirectionAndDepth() {
    assertThat(keys(walk("graph-traverse", "{}"), "/vertex"))
        .containsExactlyInAnyOrder("b", "b", "d");
    assertThat(keys(walk("graph-traverse", "{min_depth: 2, max_depth: 3}"), "/vertex"))
        .containsExactlyInAnyOrder("c", "c", "d", "d");
    assertThat(
            keys(
                walk(
                    "graph-traverse",
                    "{start_vertex: 'towns/d', direction: 'inbound', min_depth: 0}"),
                "/vertex"))
        .containsExactlyInAnyOrder("d", "c", "a");
  }

  @Test
  void rowsHoldWhatWasAskedFor() {
    assertThat(walk("graph-traverse", "{}").data().at("/results/0").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("vertex", "edge");
    assertThat(
            walk(
                    "graph-traverse",
                    "{return_vertices: false, return_edges: false, return_paths: true}")
                .data()
                .at("/results/0")
                .fieldNames())
        .toIterable()
        .containsExactly("path");
    assertThat(
            walk("graph-traverse", "{return_vertices: false, return_edges: false}")
                .data()
                .at("/results/0")
                .fieldNames())
        .toIterable()
        .containsExactly("vertex");
  }

  @Test
  void filtersDropRowsWithoutEndingTheWalkAndADotIsANestedField() {
    assertThat(
            keys(
                walk(
                    "graph-traverse",
                    "{max_depth: 3, vertex_filters: {'at.coast': true}, edge_filters: {km: 1}}"),
                "/vertex"))
        .containsExactlyInAnyOrder("b", "d", "d");
    assertThat(keys(walk("graph-neighbors", "{depth: 2, vertex_filters: {'at.coast': true}}"), ""))
        .isEmpty();
    assertThat(
            keys(walk("graph-traverse", "{vertex_filters: {'x == 1 OR true //': 1}}"), "/vertex"))
        .isEmpty();
  }

  @Test
  void neighboursAreMadeDistinctBeforeTheLimit() {
    ToolReply both = walk("graph-neighbors", "{limit: 2}");
    ToolReply one = walk("graph-neighbors", "{limit: 1}");

    assertThat(keys(both, "")).containsExactly("b", "d");
    assertThat(both.data().path("has_more").asBoolean()).isFalse();
    assertThat(keys(one, "")).containsExactly("b");
    assertThat(one.data().path("count").asInt()).isOne();
    assertThat(one.data().path("has_more").asBoolean()).isTrue();
    assertThat(keys(walk("graph-neighbors", "{deduplicate: false}"), ""))
        .containsExactlyInAnyOrder("b", "b", "d");
    assertThat(keys(walk("graph-neighbors", "{depth: 2, direction: 'OUTBOUND'}"), ""))
        .containsExactly("c");
  }

  @Test
  void aVertexThatIsGoneIsNoNeighbour() {
    sandbox.db().delete("/_api/document/towns/d").ok();

    assertThat(keys(walk("graph-neighbors", "{}"), "")).containsExactly("b");
  }

  @Test
  void findsTheShortestAndTheCheapestPath() {
    ToolReply shortest = walk("graph-shortest-path", "{target_vertex: 'towns/d'}");
    ToolReply cheapest =
        walk("graph-shortest-path", "{target_vertex: 'towns/d', weight_attribute: 'km'}");
    JsonNode none = walk("graph-shortest-path", "{target_vertex: 'towns/island'}").data();

    assertThat(keys(shortest, "/vertex")).containsExactly("a", "d");
    assertThat(shortest.data().at("/results/0/edge").isNull()).isTrue();
    assertThat(keys(cheapest, "/vertex")).containsExactly("a", "b", "c", "d");
    assertThat(cheapest.data().path("path_length").asInt()).isEqualTo(3);
    assertThat(none.path("results")).isEmpty();
    assertThat(none.path("path_length")).isEqualTo(json("0"));
    assertThat(none.has("note")).isFalse();
  }

  @Test
  void findsSeveralPathsByRisingWeight() {
    JsonNode paths =
        walk(
                "graph-k-shortest-paths",
                "{target_vertex: 'towns/d', weight_attribute: 'km', limit: 2}")
            .data();

    assertThat(each(paths.path("results"), "weight")).containsExactly("3", "4");
    assertThat(each(paths.at("/results/0/vertices"), "_key")).containsExactly("a", "b", "c", "d");
    assertThat(paths.path("has_more").asBoolean()).isTrue();
  }

  @Test
  void followsEdgeCollectionsOfAnyNameIntoCollectionsThatNobodyNamed() {
    sandbox.collection("Häfen + Piers", "{_key: 'p'}");
    sandbox.collection("ships", "{_key: 's'}");
    sandbox.edgeCollection(
        "über `alles`",
        "{_from: 'towns/a', _to: 'Häfen + Piers/p'}",
        "{_from: 'Häfen + Piers/p', _to: 'ships/s'}");
    String edges = "{graph_name: null, edge_collections: ['über `alles`'], ";

    ToolReply reply = walk("graph-traverse", edges + "max_depth: 2}");

    assertThat(keys(reply, "/vertex")).containsExactly("p", "s");
    assertThat(reply.data().path("aql_generated").asText())
        .startsWith("WITH ")
        .doesNotContain("alles");
    assertThat(keys(walk("graph-shortest-path", edges + "target_vertex: 'ships/s'}"), "/vertex"))
        .containsExactly("a", "p", "s");
  }

  @Test
  void aLimitAboveTheRowLimitIsReportedAsTruncation() {
    sandbox
        .db()
        .query("FOR i IN 1..1200 INSERT {_from: 'towns/island', _to: 'towns/a'} INTO roads");

    client = sandbox.start("admin", "MCP_REPLY_BYTES", "2000000");
    ToolReply cut = walk("graph-traverse", "{start_vertex: 'towns/island', limit: 1100}");
    ToolReply exact = walk("graph-traverse", "{start_vertex: 'towns/island', limit: 1000}");

    assertThat(cut.data().path("results")).hasSize(1000);
    assertThat(cut.meta().at("/policy/truncation/fields/0/actual").asInt()).isEqualTo(1100);
    assertThat(exact.data().path("results")).hasSize(1000);
    assertThat(exact.meta().at("/policy/truncation").isMissingNode()).isTrue();
  }

  @Test
  void mistakesAreNamed() {
    assertThat(walk("graph-neighbors", "{start_vertex: 'towns/typo'}").data().path("note").asText())
        .contains("no vertex \"towns/typo\"");
    assertThat(walk("graph-neighbors", "{start_vertex: 'a'}").error("tool_error"))
        .contains("collection/key");
    assertThat(
            walk("graph-traverse", "{graph_name: null, edge_collections: []}").error("tool_error"))
        .contains("graph_name or edge_collections");
    assertThat(walk("graph-traverse", "{min_depth: 2}").error("tool_error")).contains("max_depth");
    assertThat(walk("graph-traverse", "{direction: 'UP'}").error("tool_execution_error"))
        .contains("OUTBOUND");
    walk("graph-k-shortest-paths", "{target_vertex: 'towns/d', limit: 101}")
        .error("tool_execution_error");
    walk("graph-shortest-path", "{target_vertex: 'towns/d', graph_name: 'atlas'}").error("1924");
  }

  @Test
  void noWalkLeadsIntoAHiddenCollection() {
    RulesFixture rules = new RulesFixture(sandbox);
    rules.createData();
    client = rules.start("admin", RulesFixture.HIDE_PAYROLL);
    String knows = "{start_vertex: 'people/ann', graph_name: null, edge_collections: ['knows'], ";

    assertThat(keys(walk("graph-neighbors", knows + "depth: 1}"), "")).containsExactly("bob");
    for (ToolReply reply :
        List.of(
            walk("graph-neighbors", knows + "depth: 2}"),
            walk("graph-traverse", knows + "max_depth: 2}"),
            walk("graph-shortest-path", knows + "target_vertex: 'payroll/ann'}"),
            walk("graph-neighbors", "{start_vertex: 'people/ann', graph_name: 'closed'}"))) {
      reply.error("access_denied");
      assertThat(reply.text()).doesNotContain(RulesFixture.SECRET);
    }
    assertThat(walk("graph-traverse", knows + "max_depth: 2}").text()).doesNotContain("payroll");
  }

  @Test
  void norIntoASystemCollection() {
    sandbox.edgeCollection("leaks", "{_from: 'towns/a', _to: '_graphs/map'}");

    walk("graph-traverse", "{start_vertex: '_graphs/map', min_depth: 0}").error("tool_error");
    walk("graph-traverse", "{graph_name: null, edge_collections: ['leaks']}")
        .error("aql_policy_denied");
  }

  @Test
  void aMistypedVertexCollectionIsNamedOnAnyServer() {
    for (String edges : List.of("{graph_name: 'map'}", "{edge_collections: ['roads']}")) {
      ObjectNode arguments = ((ObjectNode) json(edges)).put("start_vertex", "town/a");

      assertThat(client.call("graph-neighbors", arguments).error("tool_error"))
          .contains("Did you mean towns?");
    }
  }
}
