package io.arangomcp.gate;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.policy.LimitClass;

/** How much may come in. */
final class InputLimits {
  private InputLimits() {}

  /**
   * An array of numbers is a vector, not a list of items, and only the size of a request limits it.
   */
  static void check(JsonNode value, LimitClass limits) {
    if (Json.isUnstorableNumber(value)) {
      throw Failure.ofArguments(
          "An argument holds a number that is too large for ArangoDB, which keeps integers of up to 64 bits: %s. Nothing was run; send it as text."
              .formatted(Texts.abbreviate(value.asText(), 40)));
    }
    if (value.isArray()
        && value.size() > limits.items()
        && !value.valueStream().allMatch(JsonNode::isNumber)) {
      throw Failure.ofLimit(
          FailureCode.BULK_INPUT_LIMIT_EXCEEDED,
          "An array in the arguments has %d items, and this tool takes %d. Nothing was run; send fewer at a time."
              .formatted(value.size(), limits.items()),
          "bulk_items",
          limits.items(),
          value.size());
    }
    for (JsonNode inner : value) {
      check(inner, limits);
    }
  }
}
