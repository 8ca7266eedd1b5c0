package io.arangomcp.simulator.aql.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.value.Values;
import io.arangomcp.simulator.aql.value.Vectors;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A loop that a vector index serves. The simulator's search is exact, so it never misses. */
public record VectorSearch(JsonNode index, Node call, Node stored, Node wanted, Node sort) {
  private static final Map<String, String> METRICS =
      Map.of(
          "APPROX_NEAR_COSINE",
          "cosine",
          "APPROX_NEAR_L2",
          "l2",
          "APPROX_NEAR_INNER_PRODUCT",
          "innerProduct");

  /**
   * Recognises FOR, at most one FILTER, SORT by the measure, LIMIT. Otherwise the call fails when
   * made.
   */
  static Optional<VectorSearch> find(
      LoopOutlook loop, List<JsonNode> indexes, QueryContext context) {
    List<Node> steps =
        loop.following().stream().filter(statement -> !statement.is(NodeType.LET)).toList();
    Node sort = steps.isEmpty() ? Node.NOTHING : steps.getLast();
    boolean filtered =
        steps.size() == 2 && steps.getFirst().is(NodeType.FILTER) && context.hasPatch(6);
    if (!sort.is(NodeType.SORT)
        || (steps.size() > 1 && !filtered)
        || sort.child(0).children().size() > 1
        || !loop.barrier().is(NodeType.LIMIT)) {
      return Optional.empty();
    }
    Node key = sort.child(0).child(0);
    Node call = loop.definition(key.child(0));
    String metric = METRICS.get(call.name());
    if (metric == null
        || !call.is(NodeType.CALL)
        || key.child(1).value().asBoolean() != metric.equals("l2")
        || (filtered && steps.getFirst().contains(node -> loop.definition(node).equals(call)))) {
      return Optional.empty();
    }
    int side = call.arguments().getFirst().uses(loop.document()) ? 0 : 1;
    Node stored = call.arguments().get(side);
    Node wanted = call.arguments().get(1 - side);
    return indexes.stream()
        .filter(
            index ->
                index.at("/params/metric").asText().equals(metric)
                    && index.at("/fields/0").asText().equals(loop.path(stored))
                    && !wanted.uses(loop.document()))
        .findFirst()
        .map(
            index -> {
              if (!index.path("trainingState").asText("ready").equals("ready")) {
                throw ErrorCode.QUERY_VECTOR_INDEX_NOT_READY.error();
              }
              return new VectorSearch(index, call, stored, wanted, sort);
            });
  }

  public boolean fits(JsonNode vector) {
    return Vectors.isVector(vector, index.at("/params/dimension").asInt());
  }

  /** The measure, in the single precision of the index. */
  public JsonNode measure(JsonNode first, JsonNode second) {
    double measure =
        switch (index.at("/params/metric").asText()) {
          case "cosine" -> Vectors.cosine(first, second);
          case "l2" -> Math.sqrt(Vectors.squaredDistance(first, second));
          default -> Vectors.innerProduct(first, second);
        };
    return Values.of(Double.isNaN(measure) ? 0 : (double) (float) measure);
  }
}
