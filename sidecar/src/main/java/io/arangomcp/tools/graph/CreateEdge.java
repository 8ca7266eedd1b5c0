package io.arangomcp.tools.graph;

import static io.arangomcp.tools.Checks.require;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.access.channel.Written;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.document.Keys;
import io.arangomcp.tools.graph.NamedGraph.Edges;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Links two vertices through a named graph, so that the edge cannot dangle. */
public final class CreateEdge {
  record Arguments(
      String graphName,
      @Doc("One of the graph's edge collections.") CollectionName edgeCollectionName,
      @Doc("collection/key") String fromVertexId,
      @Doc("collection/key") String toVertexId,
      @Doc("The edge's other fields.") @Nullable ObjectNode edgeData) {}

  public static final Tool<?> TOOL =
      Tool.named("create-edge", Arguments.class)
          .purpose("Add an edge between two existing vertices of a named graph.")
          .writes(Category.GRAPH, Risk.MEDIUM, Reach.GRAPH, LimitClass.STANDARD)
          .joinsTransactions()
          .is(Trait.ADDITIVE)
          .runs((call, given) -> create(call.database(), given));

  private CreateEdge() {}

  private static JsonNode create(Database database, Arguments given) {
    VertexId from = VertexId.of(database, "from_vertex_id", given.fromVertexId());
    VertexId to = VertexId.of(database, "to_vertex_id", given.toVertexId());
    CollectionName collection = given.edgeCollectionName();
    requireFit(NamedGraph.require(database, given.graphName()), collection.toString(), from, to);
    ObjectNode data = requireNonNullElse(given.edgeData(), Json.object());
    ObjectNode edge = Keys.optional(collection, "edge_data", data);
    edge.put("_from", from.toString()).put("_to", to.toString());
    Request request =
        Request.post("_api", "gharial", given.graphName(), "edge", collection).body(edge);
    Written written =
        database.write(
            Locks.of(List.of(from.collection(), to.collection()), List.of(collection), List.of()),
            scope -> new Written(scope.writeInGraph(request).path("edge")));
    return Json.object("status", "The edge was created.", "edge_metadata", written.metadata());
  }

  private static void requireFit(NamedGraph graph, String collection, VertexId from, VertexId to) {
    List<String> names = graph.edges().stream().map(Edges::edgeCollection).toList();
    require(
        names.contains(collection),
        "Graph %s has no edge collection %s; it has %s."
            .formatted(Json.quote(graph.name()), Json.quote(collection), Json.array(names)));
    Edges edges = graph.edges().get(names.indexOf(collection));
    List<String> starts = edges.fromVertexCollections();
    List<String> ends = edges.toVertexCollections();
    require(
        starts.contains(from.collection().toString()) && ends.contains(to.collection().toString()),
        "Edges in %s go from %s to %s, so this one was not created."
            .formatted(Json.quote(collection), Json.array(starts), Json.array(ends)));
  }
}
