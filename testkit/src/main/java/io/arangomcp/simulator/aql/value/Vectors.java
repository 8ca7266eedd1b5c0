package io.arangomcp.simulator.aql.value;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/** Measures between two arrays of numbers of the same length. */
public final class Vectors {
  private Vectors() {}

  public static boolean isVector(JsonNode value, int dimension) {
    return value.isArray()
        && value.size() == dimension
        && value.valueStream().allMatch(JsonNode::isNumber);
  }

  public static double innerProduct(JsonNode a, JsonNode b) {
    return sum(a, b, (x, y) -> x * y);
  }

  public static double cosine(JsonNode a, JsonNode b) {
    return innerProduct(a, b) / (Math.sqrt(innerProduct(a, a)) * Math.sqrt(innerProduct(b, b)));
  }

  public static double manhattan(JsonNode a, JsonNode b) {
    return sum(a, b, (x, y) -> Math.abs(x - y));
  }

  public static double squaredDistance(JsonNode a, JsonNode b) {
    return sum(a, b, (x, y) -> (x - y) * (x - y));
  }

  private static double sum(JsonNode a, JsonNode b, DoubleBinaryOperator term) {
    return IntStream.range(0, a.size())
        .mapToDouble(i -> term.applyAsDouble(a.get(i).asDouble(), b.get(i).asDouble()))
        .reduce(0, Double::sum);
  }
}
