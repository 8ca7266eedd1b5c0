package io.arangomcp.simulator.aql.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.graph.GraphClause;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeJson;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.value.Values;
import io.arangomcp.simulator.search.View;
import java.util.List;

/** Describes loops as plan nodes. */
record LoopNodes(PlanNodes nodes, QueryContext context) {
  private static final int UNKNOWN_LENGTH = 100;

  ObjectNode collection(Node loop, Access access) {
    String name = loop.child(1).name();
    double count = (double) context.data().count(name);
    ObjectNode node;
    if (access.vector().isPresent()) {
      VectorSearch search = access.vector().get();
      ObjectNode wanted = nodes.input(search.wanted());
      long limit = access.loop().barrier().child(1).value().asLong();
      node =
          nodes
              .add("EnumerateNearVectorNode", Math.min(count, (double) limit), 1)
              .put("limit", limit);
      node.set("inVariable", wanted);
      node.set("index", describe(search.index()));
    } else if (access.lookups().isEmpty()) {
      node = nodes.add("EnumerateCollectionNode", count, 1).put("random", false);
      node.putObject("indexHint").put("forced", false).put("lookahead", 1).put("type", "none");
    } else {
      node = index(access, count, nodes.document(loop.child(0).variable()));
    }
    node.set("outVariable", nodes.document(loop.child(0).variable()));
    node.putArray("projections");
    node.putArray("filterProjections");
    node.put("count", false)
        .put("producesResult", true)
        .put("readOwnWrites", false)
        .put("useCache", true)
        .put("maxProjections", 5);
    return inCollection(node, name);
  }

  static ObjectNode inCollection(ObjectNode node, String name) {
    return node.put("collection", name)
        .put("satellite", false)
        .put("isSatellite", false)
        .putNull("isSatelliteOf");
  }

  private ObjectNode index(Access access, double count, ObjectNode document) {
    ObjectNode node =
        nodes.add(
            "IndexNode",
            access.lookups().stream().mapToDouble(lookup -> estimate(lookup, count)).sum(),
            1);
    node.set(
        "indexes", Values.array(access.lookups().stream().map(lookup -> describe(lookup.index()))));
    List<Node> branches =
        access.lookups().stream()
            .map(
                lookup ->
                    Node.of(
                        NodeType.ALL_OF,
                        lookup.comparisons().stream()
                            .map(IndexLookup.Comparison::condition)
                            .toList()))
            .toList();
    node.set(
        "condition",
        access.served().isEmpty()
            ? Values.object()
            : NodeJson.verbose(Node.of(NodeType.ANY_OF, branches)));
    List<Node> keys =
        access.replacedSort().isPresent() ? access.replacedSort().child(0).children() : List.of();
    boolean ascending = keys.isEmpty() || keys.getFirst().child(1).value().asBoolean();
    ArrayNode elements = node.putArray("sortElements");
    for (Node key : keys) {
      ObjectNode element =
          elements.addObject().put("ascending", ascending).set("inVariable", document);
      element.set(
          "path", Values.strings(List.of(access.loop().path(key.child(0)).split("\\.", -1))));
    }
    return node.put("strategy", "document")
        .put("needsGatherNodeSort", !keys.isEmpty())
        .put("indexCoversProjections", false)
        .put("indexCoversOutProjections", false)
        .put("indexCoversFilterProjections", false)
        .put("allCoveredByOneIndex", false)
        .put("sorted", true)
        .put("ascending", ascending)
        .put("evalFCalls", true)
        .put("waitForSync", false)
        .put("limit", 0)
        .put("isLateMaterialized", false)
        .put("lookahead", 1);
  }

  private static double estimate(IndexLookup lookup, double count) {
    double selectivity = lookup.index().path("selectivityEstimate").asDouble();
    if (lookup.isUnique()) {
      return 1;
    }
    boolean exact = selectivity > 0 && lookup.fixedFields() == lookup.index().path("fields").size();
    return Math.ceil(exact ? 1 / selectivity : count / Math.pow(2, lookup.comparisons().size()));
  }

  /** A plan gives an index's id without its collection. */
  private static ObjectNode describe(JsonNode index) {
    return ((ObjectNode) index)
        .deepCopy()
        .put("id", index.path("id").asText().replaceFirst(".*/", ""));
  }

  void view(Node loop) {
    List<String> collections = View.named(loop.child(1).name(), context.data()).collections();
    ObjectNode node =
        nodes
            .add(
                "EnumerateViewNode",
                (double) collections.stream().mapToLong(context.data()::count).sum(),
                1)
            .put("view", loop.child(1).name());
    node.set("outVariable", nodes.document(loop.child(0).variable()));
    node.set(
        "condition",
        loop.is(NodeType.FOR_VIEW)
            ? NodeJson.verbose(
                Node.of(NodeType.ANY_OF, Node.of(NodeType.ALL_OF, loop.child(2).child(0))))
            : Values.object());
  }

  void list(Node loop, ObjectNode input) {
    Node source = loop.child(1);
    double length = source.is(NodeType.VALUE) ? source.value().size() : UNKNOWN_LENGTH;
    if (source.is(NodeType.RANGE)
        && source.children().stream().allMatch(end -> end.is(NodeType.VALUE))) {
      length =
          Math.abs(source.child(1).value().asDouble() - source.child(0).value().asDouble()) + 1;
    }
    nodes
        .add("EnumerateListNode", length, 1)
        .<ObjectNode>set("inVariable", input)
        .set("outVariable", nodes.use(loop.child(0).variable()));
  }

  void graph(Node loop) {
    GraphClause clause = GraphClause.of(loop, context);
    List<String> edges = clause.edges().stream().map(GraphClause.Edges::collection).toList();
    String type =
        loop.is(NodeType.TRAVERSAL)
            ? "TraversalNode"
            : loop.is(NodeType.SHORTEST_PATH) ? "ShortestPathNode" : "EnumeratePathsNode";
    ObjectNode node =
        nodes.add(type, (double) edges.stream().mapToLong(context.data()::count).sum(), 1);
    node.set(
        "graph",
        clause.graph().is(NodeType.VALUE) ? clause.graph().value() : Values.strings(edges));
    node.set("edgeCollections", Values.strings(edges));
    node.set("vertexCollections", Values.strings(clause.vertexCollections()));
    node.set(
        "directions",
        Values.array(clause.edges().stream().map(each -> Values.of(each.direction()))));
    node.putObject("options").put("minDepth", clause.minDepth()).put("maxDepth", clause.maxDepth());
    if (loop.is(NodeType.TRAVERSAL)) {
      ArrayNode indexes = node.putObject("indexes").putArray("base");
      edges.stream()
          .flatMap(name -> context.collection(name).indexes().stream())
          .filter(index -> index.path("type").asText().equals("edge"))
          .forEach(index -> indexes.add(describe(index)));
      node.withObjectProperty("indexes").putObject("levels");
    }
    List<String> outputs =
        loop.is(NodeType.ENUMERATE_PATHS) ? List.of("path") : List.of("vertex", "edge", "path");
    for (int i = 0; i < loop.declared().size(); i++) {
      node.set(outputs.get(i) + "OutVariable", nodes.use(loop.declared().get(i)));
    }
  }
}
