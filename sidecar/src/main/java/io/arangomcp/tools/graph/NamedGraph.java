package io.arangomcp.tools.graph;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.Names;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.tools.Shapes;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A named graph's definition, as ArangoDB gives it. */
public record NamedGraph(JsonNode definition) {
  private static final int GRAPH_NOT_FOUND = 1924;

  private static final Map<String, String> KEYS =
      Map.of(
          "_id", "id",
          "_key", "key",
          "_rev", "revision",
          "orphanCollections", "orphan_collections",
          "isSmart", "smart",
          "isDisjoint", "disjoint",
          "isSatellite", "is_satellite",
          "smartGraphAttribute", "smart_field",
          "numberOfShards", "shard_count",
          "replicationFactor", "replication_factor");
  private static final Map<String, String> WRITE_CONCERN_KEYS =
      Map.of("writeConcern", "write_concern", "minReplicationFactor", "min_replication_factor");

  /** Which vertices the edges of one collection may join. */
  record Edges(
      String edgeCollection,
      List<String> fromVertexCollections,
      List<String> toVertexCollections) {}

  static Optional<NamedGraph> find(Database database, String name) {
    try {
      JsonNode reply =
          database.inspect(Request.get("_api", "gharial", Names.checked("graph", name)));
      return Optional.of(new NamedGraph(reply.path("graph")));
    } catch (Failure e) {
      if (e.errorNumber() == GRAPH_NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  static NamedGraph require(Database database, String name) {
    return find(database, name)
        .orElseThrow(
            () ->
                Failure.ofTool(
                    "There is no graph "
                        + Json.quote(name)
                        + "; list-graphs names those there are."));
  }

  public static List<String> edgeCollections(Database database, String name) {
    return require(database, name).edges().stream().map(Edges::edgeCollection).toList();
  }

  /** In a list of graphs, ArangoDB may give only the key. */
  String name() {
    return definition.path("name").asText(definition.path("_key").asText());
  }

  List<Edges> edges() {
    return definition
        .path("edgeDefinitions")
        .valueStream()
        .map(
            edges ->
                new Edges(
                    edges.path("collection").asText(),
                    Json.strings(edges.path("from")),
                    Json.strings(edges.path("to"))))
        .toList();
  }

  /** The contract's shape of a graph. */
  ObjectNode shape() {
    ObjectNode shape =
        Shapes.renamed(Shapes.renamed(definition, KEYS), WRITE_CONCERN_KEYS).put("name", name());
    shape.remove("edgeDefinitions");
    return shape.set(
        "edge_definitions",
        Json.array(
            edges().stream()
                .map(
                    edges ->
                        Json.object(
                            "edge_collection", edges.edgeCollection(),
                            "from_vertex_collections", edges.fromVertexCollections(),
                            "to_vertex_collections", edges.toVertexCollections()))
                .toList()));
  }
}
