package io.arangomcp.simulator.aql.graph;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The vertices and edges that one clause may visit. {@code known} are the query's collections. */
public record Graph(GraphClause clause, Set<String> known, QueryContext context) {
  /** The vertex, or null if an edge points at nothing. */
  public JsonNode vertex(String id) {
    String collection = collectionOf(id);
    if (context.data().environment().cluster() && !known.contains(collection)) {
      throw new SimulatedError(
          400,
          1521,
          "collection not known to traversal: '%s'. please add 'WITH %s' as the first line in your AQL"
              .formatted(collection, collection));
    }
    context.count("scannedIndex", 1);
    return context
        .data()
        .collection(collection)
        .flatMap(
            found -> context.data().document(found.name(), id.substring(collection.length() + 1)))
        .orElse(Values.NULL);
  }

  public ObjectNode describe(Walk path) {
    ObjectNode description = Values.object();
    description.set(
        "vertices", Values.array(path.prefixes().stream().map(prefix -> vertex(prefix.vertex()))));
    return description.set("edges", Values.array(path.prefixes().stream().skip(1).map(Walk::edge)));
  }

  /** The path, continued along each edge of its last vertex. */
  List<Walk> continuations(Walk path) {
    context.data().checkAlive();
    List<Walk> longer = new ArrayList<>();
    for (GraphClause.Edges edges : clause.edges()) {
      if (edges.direction() != GraphClause.INBOUND) {
        follow(path, edges.collection(), "_from", "_to", longer);
      }
      if (edges.direction() != GraphClause.OUTBOUND) {
        follow(path, edges.collection(), "_to", "_from", longer);
      }
    }
    return longer;
  }

  private void follow(Walk path, String collection, String near, String far, List<Walk> longer) {
    for (JsonNode edge : context.data().edges(collection, near, path.vertex())) {
      context.count("scannedIndex", 1);
      String next = edge.path(far).asText();
      if (GraphClause.allows(clause.options().path("vertexCollections"), collectionOf(next))) {
        longer.add(path.then(edge, next, weight(edge)));
      }
    }
  }

  private double weight(JsonNode edge) {
    if (!clause.weighted()) {
      return 1;
    }
    JsonNode attribute = clause.options().path("weightAttribute");
    JsonNode given =
        attribute.isArray() && context.majorVersion() >= 4
            ? attribute.valueStream().reduce(edge, Values::at)
            : edge.path(attribute.asText());
    double weight =
        given.isNumber() ? given.asDouble() : clause.options().path("defaultWeight").asDouble(1);
    if (weight < 0) {
      throw ErrorCode.GRAPH_NEGATIVE_EDGE_WEIGHT.error();
    }
    return weight;
  }

  private static String collectionOf(String id) {
    return id.substring(0, Math.max(0, id.indexOf('/')));
  }
}
