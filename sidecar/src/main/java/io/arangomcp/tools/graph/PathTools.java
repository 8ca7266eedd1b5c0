package io.arangomcp.tools.graph;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the ways from one vertex to another. */
public final class PathTools {
  static final String WEIGHT = "The edge field that holds its cost; an edge without it costs 1.";

  record Shortest(
      @Doc("collection/key") String startVertex,
      @Doc("collection/key") String targetVertex,
      @Nullable String graphName,
      @Doc(TraversalTools.EDGES) @Nullable List<String> edgeCollections,
      @OneOf({"OUTBOUND", "INBOUND", "ANY"}) @Default("OUTBOUND") String direction,
      @Doc(WEIGHT) @Nullable String weightAttribute) {}

  record Several(
      @Doc("collection/key") String startVertex,
      @Doc("collection/key") String targetVertex,
      @Nullable String graphName,
      @Doc(TraversalTools.EDGES) @Nullable List<String> edgeCollections,
      @OneOf({"OUTBOUND", "INBOUND", "ANY"}) @Default("OUTBOUND") String direction,
      @Doc("How many paths.") @Range(min = 1, max = 100) @Default("5") int limit,
      @Doc(WEIGHT) @Nullable String weightAttribute) {}

  public static final Tool<?> SHORTEST =
      TraversalTools.reading(Tool.named("graph-shortest-path", Shortest.class))
          .purpose(
              "Find the shortest or cheapest path between two vertices: a row for each step, and none if there is no path.")
          .runs(PathTools::shortest);

  public static final Tool<?> SEVERAL =
      TraversalTools.reading(Tool.named("graph-k-shortest-paths", Several.class))
          .purpose("Find several paths between two vertices, the shortest or cheapest first.")
          .runs(PathTools::several);

  private PathTools() {}

  private static JsonNode shortest(Call call, Shortest arguments) {
    Walk walk = new Walk(call, arguments.graphName(), arguments.edgeCollections());
    ObjectNode data =
        walk.all(
            "{vertex: v, edge: e}",
            "FOR v, e IN " + arguments.direction() + " SHORTEST_PATH",
            walk.end("start_vertex", arguments.startVertex()),
            "TO",
            walk.end("target_vertex", arguments.targetVertex()),
            walk.edges(),
            walk.weightedBy(arguments.weightAttribute()));
    return data.put("path_length", Math.max(0, data.remove("count").asLong() - 1));
  }

  private static JsonNode several(Call call, Several arguments) {
    Walk walk = new Walk(call, arguments.graphName(), arguments.edgeCollections());
    return walk.first(
        arguments.limit(),
        "{vertices: p.vertices, edges: p.edges, weight: p.weight}",
        "FOR p IN " + arguments.direction() + " K_SHORTEST_PATHS",
        walk.end("start_vertex", arguments.startVertex()),
        "TO",
        walk.end("target_vertex", arguments.targetVertex()),
        walk.edges(),
        walk.weightedBy(arguments.weightAttribute()));
  }
}
