package io.arangomcp.simulator.aql.graph;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.aql.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A path from a start vertex: the last step, and the path that led to it. */
public record Walk(
    @Nullable Walk previous, String vertex, JsonNode edge, int depth, double weight) {
  static Walk at(String vertex) {
    return new Walk(null, vertex, Values.NULL, 0, 0);
  }

  Walk then(JsonNode nextEdge, String nextVertex, double cost) {
    return new Walk(this, nextVertex, nextEdge, depth + 1, weight + cost);
  }

  String edgeId() {
    return edge.path("_id").asText();
  }

  /** This path cut off at each of its vertices, the start first. */
  public List<Walk> prefixes() {
    List<Walk> prefixes = new ArrayList<>();
    for (Walk prefix = this; prefix != null; prefix = prefix.previous) {
      prefixes.add(prefix);
    }
    return prefixes.reversed();
  }

  /** Whether the last step shares this property with an earlier one. */
  boolean repeats(Function<Walk, String> property) {
    String last = property.apply(this);
    return previous != null && previous.prefixes().stream().map(property).anyMatch(last::equals);
  }
}
