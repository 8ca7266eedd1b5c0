package io.arangomcp.simulator.aql.graph;

import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.value.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;

/** Paths without loops between two vertices, by Dijkstra's algorithm and Yen's on top of it. */
public record PathSearch(Graph graph, QueryContext context, String start, String target) {
  private static final Comparator<Walk> LIGHTEST =
      Comparator.comparingDouble(Walk::weight).thenComparingInt(Walk::depth);

  public Optional<Walk> shortest() {
    return graph.vertex(start).isNull() || graph.vertex(target).isNull()
        ? Optional.empty()
        : complete(Walk.at(start), Set.of());
  }

  public Source<Walk> byRisingWeight() {
    Queue<Walk> candidates = new PriorityQueue<>(LIGHTEST);
    Set<List<String>> proposed = new HashSet<>();
    List<List<String>> found = new ArrayList<>();
    shortest().ifPresent(candidates::add);
    Source<Walk> lightest = candidates::poll;
    return lightest.map(
        path -> {
          found.add(edgeIds(path));
          for (Walk root : path.prefixes().subList(0, path.depth())) {
            List<String> shared = edgeIds(root);
            Set<String> taken =
                found.stream()
                    .filter(
                        other ->
                            other.size() > shared.size()
                                && other.subList(0, shared.size()).equals(shared))
                    .map(other -> other.get(shared.size()))
                    .collect(Collectors.toSet());
            complete(root, taken)
                .filter(detour -> proposed.add(edgeIds(detour)))
                .ifPresent(candidates::add);
          }
          return path;
        });
  }

  public Source<Walk> allShortest() {
    int depth = shortest().map(Walk::depth).orElse(-1);
    Source<Walk> paths = byRisingWeight();
    return () -> {
      Walk path = paths.next();
      return path != null && path.depth() == depth ? path : null;
    };
  }

  public Source<Walk> within(long minDepth, long maxDepth) {
    Queue<Walk> waiting =
        new ArrayDeque<>(shortest().isPresent() ? List.of(Walk.at(start)) : List.of());
    Source<Walk> candidates = waiting::poll;
    return candidates.filter(
        path -> {
          boolean arrived = path.vertex().equals(target);
          if (!arrived && path.depth() < maxDepth) {
            graph.continuations(path).stream()
                .filter(longer -> !longer.repeats(Walk::vertex))
                .forEach(waiting::add);
            context.requireRoom(64.0 * waiting.size());
          }
          return arrived && path.depth() >= minDepth;
        });
  }

  /** The lightest way on from the root that avoids the root's own vertices and the given edges. */
  private Optional<Walk> complete(Walk root, Set<String> avoidedEdges) {
    Set<String> settled =
        root.prefixes().stream()
            .limit(root.depth())
            .map(Walk::vertex)
            .collect(Collectors.toCollection(HashSet::new));
    Queue<Walk> waiting = new PriorityQueue<>(LIGHTEST);
    for (Walk path = root; path != null; path = waiting.poll()) {
      if (path.vertex().equals(target)) {
        return Optional.of(path);
      }
      if (settled.add(path.vertex())) {
        graph.continuations(path).stream()
            .filter(longer -> !avoidedEdges.contains(longer.edgeId()))
            .forEach(waiting::add);
      }
    }
    return Optional.empty();
  }

  private static List<String> edgeIds(Walk path) {
    return path.prefixes().stream().skip(1).map(Walk::edgeId).toList();
  }
}
