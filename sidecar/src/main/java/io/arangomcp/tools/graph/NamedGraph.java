package io.arangomcp.tools.graph;

import static io.arangomcp.tools.Checks.unless;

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
      Shapes.names(
          """
          _id=id _key=key _rev=revision orphanCollections isSmart=smart isDisjoint=disjoint
          isSatellite smartGraphAttribute=smart_field numberOfShards=shard_count replicationFactor
          writeConcern minReplicationFactor
          """);

  /** Which vertices the edges of one collection may join. */
  record Edges(
      String edgeCollection, List<String> fromVertexCollections, List<String> toVertexCollections) {
    private static Edges of(JsonNode edges) {
      return new Edges(
          edges.path("collection").asText(),
          Json.strings(edges.path("from")),
          Json.strings(edges.path("to")));
    }

    private ObjectNode shape() {
      return Json.object(
          "edge_collection", edgeCollection,
          "from_vertex_collections", fromVertexCollections,
          "to_vertex_collections", toVertexCollections);
    }
  }

  public static List<NamedGraph> all(Database database) {
    JsonNode reply = database.inspect(Request.get("_api", "gharial"));
    return Shapes.each(reply.path("graphs"), NamedGraph::new);
  }

  static Optional<NamedGraph> find(Database database, String name) {
    Request request = Request.get("_api", "gharial", Names.checked("graph", name));
    return unless(() -> new NamedGraph(database.inspect(request).path("graph")), GRAPH_NOT_FOUND);
  }

  static NamedGraph require(Database database, String name) {
    String absent =
        "There is no graph " + Json.quote(name) + "; list-graphs names those there are.";
    return find(database, name).orElseThrow(() -> Failure.ofTool(absent));
  }

  public static List<String> edgeCollections(Database database, String name) {
    return require(database, name).edges().stream().map(Edges::edgeCollection).toList();
  }

  /** In a list of graphs, ArangoDB may give only the key. */
  String name() {
    return definition.path("name").asText(definition.path("_key").asText());
  }

  List<Edges> edges() {
    return Shapes.each(definition.path("edgeDefinitions"), Edges::of);
  }

  /** The contract's shape of a graph. */
  ObjectNode shape() {
    ObjectNode shape = Shapes.renamed(definition, KEYS).put("name", name());
    shape.remove("edgeDefinitions");
    return shape.set("edge_definitions", Json.array(edges().stream().map(Edges::shape).toList()));
  }
}
