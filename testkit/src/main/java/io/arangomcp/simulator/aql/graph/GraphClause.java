package io.arangomcp.simulator.aql.graph;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.QueryData;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a traversal or path search says about its graph, checked against the database. */
public record GraphClause(
    List<Node> ends,
    Node graph,
    List<Edges> edges,
    Set<String> vertexCollections,
    long minDepth,
    long maxDepth,
    JsonNode options,
    String order,
    boolean weighted) {
  public static final int INBOUND = 1;
  public static final int OUTBOUND = 2;

  /** An edge collection and the direction to follow it in; 0 is any. */
  public record Edges(String collection, int direction) {}

  public static GraphClause of(Node statement, QueryContext context) {
    List<Node> parts =
        statement
            .children()
            .subList(statement.is(NodeType.ENUMERATE_PATHS) ? 1 : 0, statement.children().size());
    boolean traversal = statement.is(NodeType.TRAVERSAL);
    Node graph = parts.get(traversal ? 2 : 3);
    JsonNode options = parts.get(4).value();
    int direction = parts.getFirst().child(0).value().asInt();
    List<Edges> edges = new ArrayList<>();
    Set<String> vertices = new TreeSet<>();
    for (Node listed : graph.children()) {
      boolean own = listed.is(NodeType.DIRECTION);
      edges.add(
          edges(
              (own ? listed.child(1) : listed).value().asText(),
              own ? listed.child(0).value().asInt() : direction,
              context));
    }
    if (!graph.is(NodeType.COLLECTION_LIST)) {
      JsonNode named = namedGraph(graph.value(), context);
      named
          .path("edgeDefinitions")
          .forEach(
              definition ->
                  edges.add(edges(definition.path("collection").asText(), direction, context)));
      vertices.addAll(vertexCollections(named));
    } else if (context.data().environment().cluster() && context.hasPatch(6)) {
      context.data().graphs().stream()
          .filter(named -> usesAny(named, edges))
          .forEach(named -> vertices.addAll(vertexCollections(named)));
    }
    edges.removeIf(candidate -> !allows(options.path("edgeCollections"), candidate.collection()));
    Node depth = parts.getFirst().child(1);
    String order = traversal ? order(options, context) : "";
    return new GraphClause(
            parts.subList(1, traversal ? 2 : 3),
            graph,
            edges.stream().distinct().toList(),
            vertices,
            depth(depth.is(NodeType.RANGE) ? depth.child(0) : depth),
            depth(depth.is(NodeType.RANGE) ? depth.child(1) : depth),
            options,
            order,
            traversal
                ? order.equals("weighted")
                : options.has("weightAttribute") && !statement.name().equals("ALL_SHORTEST_PATHS"))
        .checked();
  }

  /** Whether an option that lists collections admits this one. */
  static boolean allows(JsonNode option, String collection) {
    return option.isTextual()
        ? option.asText().equals(collection)
        : option.isEmpty() || ValueOrder.contains(option, Values.of(collection));
  }

  private GraphClause checked() {
    if (minDepth > maxDepth) {
      throw ErrorCode.QUERY_PARSE.error("invalid traversal depth");
    }
    if (options.path("uniqueEdges").asText().equals("global")) {
      throw ErrorCode.BAD_PARAMETER.withMessage(
          "uniqueEdges: 'global' is not supported, due to otherwise unpredictable results. Use 'path' or 'none' instead");
    }
    if (order.equals("dfs") && options.path("uniqueVertices").asText().equals("global")) {
      throw ErrorCode.BAD_PARAMETER.withMessage(
          "uniqueVertices: 'global' is only supported, with order: bfs|weighted due to otherwise unpredictable results.");
    }
    return this;
  }

  private static String order(JsonNode options, QueryContext context) {
    String order =
        options
            .path("order")
            .asText(context.majorVersion() < 4 && options.path("bfs").asBoolean() ? "bfs" : "dfs");
    if (!Set.of("dfs", "bfs", "weighted").contains(order)) {
      throw ErrorCode.BAD_PARAMETER.withMessage("order: unknown order '" + order + "'");
    }
    return order;
  }

  private static long depth(Node depth) {
    if (!depth.value().canConvertToExactIntegral() || depth.value().asLong() < 0) {
      throw ErrorCode.QUERY_PARSE.error("invalid traversal depth");
    }
    return depth.value().asLong();
  }

  private static Edges edges(String name, int direction, QueryContext context) {
    QueryData.CollectionInfo collection = context.collection(name);
    if (!collection.edge()) {
      throw ErrorCode.COLLECTION_TYPE_INVALID.withMessage(
          "collection type invalid for collection '" + name + ": expecting collection type 'edge'");
    }
    return new Edges(collection.name(), direction);
  }

  private static JsonNode namedGraph(JsonNode name, QueryContext context) {
    return context.data().graphs().stream()
        .filter(graph -> graph.path("name").equals(name))
        .findFirst()
        .orElseThrow(() -> ErrorCode.GRAPH_NOT_FOUND.error(name.asText()));
  }

  private static boolean usesAny(JsonNode graph, List<Edges> edges) {
    return edges.stream()
        .anyMatch(used -> graph.findValuesAsText("collection").contains(used.collection()));
  }

  private static List<String> vertexCollections(JsonNode graph) {
    return Stream.of("from", "to", "orphanCollections")
        .flatMap(list -> graph.findValues(list).stream())
        .flatMap(JsonNode::valueStream)
        .map(JsonNode::asText)
        .toList();
  }
}
