package io.arangomcp.tools.graph;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.Locks;
import io.arangomcp.access.Written;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.Category;
import io.arangomcp.gate.LimitClass;
import io.arangomcp.gate.Operation;
import io.arangomcp.gate.Risk;
import io.arangomcp.gate.Scope;
import io.arangomcp.gate.SharedArgument;
import io.arangomcp.gate.Tool;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.tools.document.Keys;
import io.arangomcp.tools.graph.NamedGraph.Edges;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Links two vertices through a named graph, so that the edge cannot dangle. */
public final class CreateEdge {
  record Arguments(
      String graphName,
      @Doc("One of the graph's edge collections.") String edgeCollectionName,
      @Doc("collection/key") String fromVertexId,
      @Doc("collection/key") String toVertexId,
      @Doc("The edge's other fields.") @Nullable ObjectNode edgeData) {}

  public static final Tool<?> TOOL =
      Tool.named("create-edge", Arguments.class)
          .purpose("Add an edge between two existing vertices of a named graph.")
          .policy(Category.GRAPH, Operation.WRITE, Risk.MEDIUM, Scope.GRAPH, LimitClass.STANDARD)
          .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID)
          .additive()
          .runs((call, arguments) -> create(call.database(), arguments));

  private CreateEdge() {}

  private static JsonNode create(Database database, Arguments arguments) {
    VertexId from = VertexId.of("from_vertex_id", arguments.fromVertexId());
    VertexId to = VertexId.of("to_vertex_id", arguments.toVertexId());
    String collection = arguments.edgeCollectionName();
    requireFit(NamedGraph.require(database, arguments.graphName()), collection, from, to);
    ObjectNode edge =
        Keys.optional(
            collection, "edge_data", requireNonNullElse(arguments.edgeData(), Json.object()));
    edge.put("_from", from.toString()).put("_to", to.toString());
    Written written =
        database.writeOnce(
            Locks.of(List.of(from.collection(), to.collection()), List.of(collection), List.of()),
            scope -> scope.insertEdge(arguments.graphName(), collection, edge));
    return Json.object("status", "The edge was created.", "edge_metadata", written.metadata());
  }

  private static void requireFit(NamedGraph graph, String collection, VertexId from, VertexId to) {
    Edges edges =
        graph.edges().stream()
            .filter(candidate -> candidate.edgeCollection().equals(collection))
            .findFirst()
            .orElseThrow(
                () ->
                    Failure.ofTool(
                        "Graph %s has no edge collection %s; it has %s."
                            .formatted(
                                Json.quote(graph.name()),
                                Json.quote(collection),
                                Json.array(
                                    graph.edges().stream().map(Edges::edgeCollection).toList()))));
    if (!edges.fromVertexCollections().contains(from.collection())
        || !edges.toVertexCollections().contains(to.collection())) {
      throw Failure.ofTool(
          "Edges in %s go from %s to %s, so this one was not created."
              .formatted(
                  Json.quote(collection),
                  Json.array(edges.fromVertexCollections()),
                  Json.array(edges.toVertexCollections())));
    }
  }
}
