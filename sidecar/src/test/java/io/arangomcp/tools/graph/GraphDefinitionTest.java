package io.arangomcp.tools.graph;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("cluster")
class GraphDefinitionTest {
  private static final JsonNode EDGES =
      json(
          "[{edge_collection: 'works_at', from_vertex_collections: ['people'], to_vertex_collections: ['firms']}]");

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private McpClient client;

  @BeforeEach
  void start() {
    client = sandbox.start("admin");
  }

  private ToolReply create(String more) {
    return client.call(
        "create-graph",
        Json.object("graph_name", "jobs", "edge_definitions", EDGES)
            .<ObjectNode>setAll((ObjectNode) json(more)));
  }

  private ToolReply link(String collection, String from, String to) {
    return client.call(
        "create-edge",
        "graph_name",
        "jobs",
        "edge_collection_name",
        collection,
        "from_vertex_id",
        from,
        "to_vertex_id",
        to,
        "edge_data",
        json("{_key: 12, _from: 'people/else', since: 2020}"));
  }

  private List<String> collections() {
    return each(
        sandbox.db().get("/_api/collection?excludeSystem=true").ok().path("result"), "name");
  }

  @Test
  void createsListsAndDescribesAGraph() {
    JsonNode created = create("{orphan_collections: ['notes']}").data().path("graph_info");
    JsonNode listed = client.call("list-graphs").data().path("graphs");

    assertThat(created.path("edge_definitions")).isEqualTo(EDGES);
    assertThat(created.path("orphan_collections")).isEqualTo(json("['notes']"));
    assertThat(client.call("get-graph-properties", "graph_name", "jobs").data().path("properties"))
        .isEqualTo(created);
    assertThat(each(listed, "name")).containsExactly("jobs");
    assertThat(listed.get(0).fieldNames())
        .toIterable()
        .contains(
            "id",
            "revision",
            "orphan_collections",
            "edge_definitions",
            "shard_count",
            "replication_factor");
    assertThat(collections()).containsExactlyInAnyOrder("people", "firms", "works_at", "notes");
  }

  @Test
  void anExistingGraphIsLeftAsItIs() {
    create("{}").data();

    JsonNode again = create("{orphan_collections: ['notes']}").data();

    assertThat(again.fieldNames()).toIterable().containsExactly("status");
    assertThat(collections()).doesNotContain("notes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      {smart_field: 'region', shard_count: 3}                        | {smart: true, smart_field: 'region', shard_count: 3, disjoint: false}
      {smart: true, smart_field: 'region', disjoint: true}           | {smart: true, disjoint: true}
      {smart: true, shard_count: 2, satellite_collections: ['firms']} | {smart: true, shard_count: 2}
      {is_satellite: true, replication_factor: 2}                    | {is_satellite: true, replication_factor: 'satellite'}
      """)
  void createsSmartEnterpriseAndSatelliteGraphs(String arguments, String expected) {
    JsonNode graph = create(arguments).data().path("graph_info");

    assertThat(graph.properties()).containsAll(json(expected).properties());
    assertThat(graph.has("smart_field")).isEqualTo(arguments.contains("smart_field"));
    if (sandbox.backend().isCluster()) {
      JsonNode firms = sandbox.db().get("/_api/collection/firms/properties").ok();
      assertThat(firms.path("replicationFactor").asText().equals("satellite"))
          .isEqualTo(arguments.contains("satellite"));
    }
  }

  @Test
  void saysWhyAnOlderCommunityEditionCannotMakeThem() {
    sandbox
        .simulator()
        .faults()
        .on("GET", "/_api/version")
        .always()
        .answer(
            Reply.json(200, json("{server: 'arango', license: 'community', version: '3.12.4'}")));
    client = sandbox.start("admin");

    assertThat(create("{smart: true}").error("tool_error")).contains("Enterprise Edition");
    assertThat(collections()).isEmpty();
  }

  @Test
  void aContradictoryOrIncompleteDefinitionCreatesNothing() {
    Map.of(
            "{edge_definitions: []}",
            "empty",
            "{edge_definitions: [{collection: 'e', from: ['a'], to: ['b']}]}",
            "edge_collection",
            "{edge_definitions: [{edge_collection: 'e', from_vertex_collections: [], to_vertex_collections: ['b']}]}",
            "each end",
            "{smart: true, is_satellite: true}",
            "both",
            "{smart: false, smart_field: 'region'}",
            "smart is false",
            "{orphan_collections: ['_graphs']}",
            "system collection",
            "{disjoint: true}",
            "smart_field",
            "{satellite_collections: ['firms']}",
            "smart graph")
        .forEach(
            (arguments, cause) ->
                assertThat(create(arguments).error("tool_error")).contains(cause));

    assertThat(collections()).isEmpty();
  }

  @Test
  void deletingNeedsConfirmationAndKeepsCollectionsUnlessAsked() {
    create("{}").data();

    client.call("delete-graph", "graph_name", "jobs").error("confirmation_required");
    client.confirmed("delete-graph", "graph_name", "jobs").data();
    client.confirmed("delete-graph", "graph_name", "jobs").error("tool_error");
    client.call("get-graph-properties", "graph_name", "jobs").error("tool_error");
    assertThat(collections()).hasSize(3);

    create("{}").data();
    client.confirmed("delete-graph", "graph_name", "jobs", "drop_collections", true).data();
    assertThat(collections()).isEmpty();
  }

  @Test
  void anEdgeMustFitTheGraphAndJoinVerticesThatExist() {
    sandbox.collection("people", "{_key: 'ann'}");
    sandbox.collection("firms", "{_key: 'a+b%c'}");
    create("{}").data();

    assertThat(link("knows", "people/ann", "firms/a+b%c").error("tool_error")).contains("works_at");
    assertThat(link("works_at", "firms/a+b%c", "people/ann").error("tool_error"))
        .contains("from [\"people\"] to [\"firms\"]");
    assertThat(link("works_at", "ann", "firms/a+b%c").error("tool_error"))
        .contains("from_vertex_id");
    link("works_at", "people/nobody", "firms/a+b%c").error("1202");
    assertThat(sandbox.stored("works_at")).isEmpty();

    assertThat(
            link("works_at", "people/ann", "firms/a+b%c").data().at("/edge_metadata/_id").asText())
        .isEqualTo("works_at/12");
    assertThat(sandbox.stored("works_at"))
        .isEqualTo(json("[{_key: '12', _from: 'people/ann', _to: 'firms/a+b%c', since: 2020}]"));
  }
}
