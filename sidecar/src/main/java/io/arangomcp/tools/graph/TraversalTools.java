package io.arangomcp.tools.graph;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks from one vertex, outwards or to another. */
public final class TraversalTools {
  static final String EDGES = "Edge collections to follow, in place of graph_name.";
  static final String WEIGHT = "The edge field that holds its cost; an edge without it costs 1.";
  static final String FILTERS =
      "{field: value} that a vertex must equal to be returned; a.b is a nested field. The walk still passes through others.";

  record Traverse(
      @Doc("collection/key") String startVertex,
      @Nullable String graphName,
      @Doc(EDGES) @Nullable List<String> edgeCollections,
      @OneOf({"OUTBOUND", "INBOUND", "ANY"}) @Default("OUTBOUND") String direction,
      @Range(min = 0) @Default("1") int minDepth,
      @Range(min = 1) @Default("1") int maxDepth,
      @Range(min = 1, max = 10_000) @Default("100") int limit,
      @Doc(FILTERS) @Nullable ObjectNode vertexFilters,
      @Doc("Likewise, for a path's last edge.") @Nullable ObjectNode edgeFilters,
      @Default("true") boolean returnVertices,
      @Default("true") boolean returnEdges,
      @Default("false") boolean returnPaths) {}

  record Neighbors(
      @Doc("collection/key") String startVertex,
      @Nullable String graphName,
      @Doc(EDGES) @Nullable List<String> edgeCollections,
      @OneOf({"OUTBOUND", "INBOUND", "ANY"}) @Default("ANY") String direction,
      @Doc("Exactly this many hops.") @Range(min = 1) @Default("1") int depth,
      @Range(min = 1, max = 10_000) @Default("100") int limit,
      @Doc(FILTERS) @Nullable ObjectNode vertexFilters,
      @Doc("Give each vertex once.") @Default("true") boolean deduplicate) {}

  record Shortest(
      @Doc("collection/key") String startVertex,
      @Doc("collection/key") String targetVertex,
      @Nullable String graphName,
      @Doc(EDGES) @Nullable List<String> edgeCollections,
      @OneOf({"OUTBOUND", "INBOUND", "ANY"}) @Default("OUTBOUND") String direction,
      @Doc(WEIGHT) @Nullable String weightAttribute) {}

  record Several(
      @Doc("collection/key") String startVertex,
      @Doc("collection/key") String targetVertex,
      @Nullable String graphName,
      @Doc(EDGES) @Nullable List<String> edgeCollections,
      @OneOf({"OUTBOUND", "INBOUND", "ANY"}) @Default("OUTBOUND") String direction,
      @Doc("How many paths.") @Range(min = 1, max = 100) @Default("5") int limit,
      @Doc(WEIGHT) @Nullable String weightAttribute) {}

  public static final List<Tool<?>> ALL =
      List.of(
          reading(Tool.named("graph-neighbors", Neighbors.class))
              .purpose(
                  "Get the vertices that a vertex is linked to. For edges or paths, use graph-traverse.")
              .is(Trait.IN_RAG)
              .runs(TraversalTools::neighbors),
          reading(Tool.named("graph-traverse", Traverse.class))
              .purpose(
                  "Follow edges from a vertex over a range of depths, and get a row for each path: its last vertex and edge, or all of it.")
              .runs(TraversalTools::traverse),
          reading(Tool.named("graph-shortest-path", Shortest.class))
              .purpose(
                  "Find the shortest or cheapest path between two vertices: a row for each step, and none if there is no path.")
              .runs(TraversalTools::shortest),
          reading(Tool.named("graph-k-shortest-paths", Several.class))
              .purpose("Find several paths between two vertices, the shortest or cheapest first.")
              .runs(TraversalTools::several));

  private TraversalTools() {}

  private static <A> Tool.Builder<A> reading(Tool.Builder<A> tool) {
    return tool.queries(Category.GRAPH, Reach.GRAPH).joinsTransactions().pages("results");
  }

  private static JsonNode traverse(Call call, Traverse given) {
    if (given.minDepth() > given.maxDepth()) {
      throw Failure.ofTool(
          "min_depth is %s, so max_depth must be at least that, not %s."
              .formatted(given.minDepth(), given.maxDepth()));
    }
    List<String> fields = new ArrayList<>();
    if (given.returnVertices() || !(given.returnEdges() || given.returnPaths())) {
      fields.add("vertex: v");
    }
    if (given.returnEdges()) {
      fields.add("edge: e");
    }
    if (given.returnPaths()) {
      fields.add("path: p");
    }
    Walk walk = new Walk(call, given.graphName(), given.edgeCollections());
    return walk.first(
        given.limit(),
        "{" + String.join(", ", fields) + "}",
        "FOR v, e, p IN " + given.minDepth() + ".." + given.maxDepth(),
        given.direction(),
        walk.from(given.startVertex()),
        walk.filter("v", given.vertexFilters()),
        walk.filter("e", given.edgeFilters()));
  }

  private static JsonNode neighbors(Call call, Neighbors given) {
    Walk walk = new Walk(call, given.graphName(), given.edgeCollections());
    return walk.first(
        given.limit(),
        // Only ids are held while duplicates are removed, however many neighbours there are.
        given.deduplicate() ? "DOCUMENT(id)" : "v",
        "FOR v IN " + given.depth() + ".." + given.depth(),
        given.direction(),
        walk.from(given.startVertex()),
        // An edge may point at a vertex that is gone.
        "FILTER v._id != null",
        walk.filter("v", given.vertexFilters()),
        given.deduplicate() ? "COLLECT id = v._id" : "");
  }

  private static JsonNode shortest(Call call, Shortest given) {
    Walk walk = new Walk(call, given.graphName(), given.edgeCollections());
    String route = walk.between(given.startVertex(), given.targetVertex(), given.weightAttribute());
    ObjectNode data =
        walk.all("{vertex: v, edge: e}", "FOR v, e IN", given.direction(), "SHORTEST_PATH", route);
    return data.put("path_length", Math.max(0, data.remove("count").asLong() - 1));
  }

  private static JsonNode several(Call call, Several given) {
    Walk walk = new Walk(call, given.graphName(), given.edgeCollections());
    String route = walk.between(given.startVertex(), given.targetVertex(), given.weightAttribute());
    String row = "{vertices: p.vertices, edges: p.edges, weight: p.weight}";
    return walk.first(given.limit(), row, "FOR p IN", given.direction(), "K_SHORTEST_PATHS", route);
  }
}
