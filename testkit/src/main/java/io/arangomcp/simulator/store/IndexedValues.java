package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;

/** What vector and multi-dimensional indexes demand of every document. */
final class IndexedValues {
  private IndexedValues() {}

  static void check(JsonNode index, JsonNode document) {
    String type = index.path("type").asText();
    if (!type.equals("vector") && !type.startsWith("mdi")) {
      return;
    }
    for (String field : Json.strings(index.path("fields"))) {
      JsonNode value = IndexEntries.at(document, field);
      if (value.isNull() && index.path("sparse").asBoolean()) {
        continue;
      }
      if (type.equals("vector")) {
        checkVector(value, index.path("params").path("dimension").asInt());
      } else if (!value.isNumber()) {
        throw ErrorCode.QUERY_INVALID_ARITHMETIC_VALUE.error();
      }
    }
  }

  private static void checkVector(JsonNode value, int dimension) {
    if (!value.isArray() || !value.valueStream().allMatch(JsonNode::isNumber)) {
      throw ErrorCode.TYPE_ERROR.withMessage("array of numbers expected for vector attribute");
    }
    if (value.size() != dimension) {
      throw ErrorCode.BAD_PARAMETER.withMessage(
          "input vector of %d dimension does not have the correct dimension of %d"
              .formatted(value.size(), dimension));
    }
  }
}
