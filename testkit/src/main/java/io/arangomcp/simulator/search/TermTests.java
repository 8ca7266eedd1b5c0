package io.arangomcp.simulator.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.value.ValueOrder;
import java.util.Arrays;
import java.util.function.Predicate;

/** Tests of one indexed term. Each takes the arguments that follow a search function's path. */
final class TermTests {
  private TermTests() {}

  /** An index orders terms by their bytes, not by the alphabet. */
  static Predicate<String> comparedTo(NodeType comparison, String bound) {
    return term ->
        ValueOrder.holds(
            comparison, Arrays.compareUnsigned(term.getBytes(UTF_8), bound.getBytes(UTF_8)));
  }

  static Predicate<String> inRange(JsonNode arguments) {
    return comparedTo(
            arguments.path(2).asBoolean() ? NodeType.AT_LEAST : NodeType.GREATER,
            arguments.path(0).asText())
        .and(
            comparedTo(
                arguments.path(3).asBoolean() ? NodeType.AT_MOST : NodeType.LESS,
                arguments.path(1).asText()));
  }

  static Predicate<String> wildcard(JsonNode arguments) {
    return TextSimilarity.wildcard(arguments.path(0).asText(), 0).asMatchPredicate();
  }

  static Predicate<String> similar(JsonNode arguments) {
    boolean transpositions = arguments.path(2).asBoolean(true);
    int distance = arguments.path(1).asInt();
    if (distance < 0 || distance > (transpositions ? 3 : 4)) {
      throw ErrorCode.BAD_PARAMETER.withMessage(
          "'LEVENSHTEIN_MATCH' AQL function: max distance must be a number in range [0, "
              + (transpositions ? 3 : 4)
              + "]");
    }
    String prefix = arguments.path(4).asText();
    return term ->
        term.startsWith(prefix)
            && TextSimilarity.editDistance(
                    term.substring(prefix.length()), arguments.path(0).asText(), transpositions)
                <= distance;
  }
}
