package io.arangomcp.simulator.aql.graph;

import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.value.Source;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;

/** One traversal from one start vertex: depth first, breadth first or by rising weight. */
public final class Traversal {
  private final Graph graph;
  private final GraphClause clause;
  private final QueryContext context;
  private final Queue<Walk> waiting;
  private final Set<String> visited = new HashSet<>();

  public Traversal(Graph graph, GraphClause clause, QueryContext context) {
    this.graph = graph;
    this.clause = clause;
    this.context = context;
    this.waiting =
        switch (clause.order()) {
          case "bfs" -> new ArrayDeque<>();
          case "weighted" ->
              new PriorityQueue<>(
                  Comparator.comparingDouble(Walk::weight).thenComparingInt(Walk::depth));
          default -> Collections.asLifoQueue(new ArrayDeque<>());
        };
  }

  public Source<Walk> from(String start, Predicate<Walk> prune) {
    if (!graph.vertex(start).isNull()) {
      waiting.add(Walk.at(start));
    }
    Source<Walk> candidates = waiting::poll;
    return candidates
        .filter(this::isUnique)
        .filter(
            path -> {
              if (path.depth() < clause.maxDepth() && !prune.test(path)) {
                waiting.addAll(graph.continuations(path));
                context.requireRoom(64.0 * waiting.size());
              }
              return path.depth() >= clause.minDepth();
            });
  }

  private boolean isUnique(Walk path) {
    if (!clause.options().path("uniqueEdges").asText().equals("none")
        && path.repeats(Walk::edgeId)) {
      return false;
    }
    return switch (clause.options().path("uniqueVertices").asText()) {
      case "path" -> !path.repeats(Walk::vertex);
      case "global" -> visited.add(path.vertex());
      default -> true;
    };
  }
}
