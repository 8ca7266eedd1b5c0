package io.arangomcp.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.common.WrittenJson;
import java.util.Map;
import java.util.Set;

/** The step bounded: how much may come in and go out. Whatever is cut is reported. */
final class Bounds {
  /** Room for the rest of the envelope. */
  private static final int ENVELOPE_BYTES = 2048;

  private static final Set<String> ROW_KEYS =
      Set.of(
          "analyzers",
          "backups",
          "collections",
          "databases",
          "documents",
          "edges",
          "indexes",
          "items",
          "neighbors",
          "paths",
          "results",
          "servers",
          "transactions",
          "users",
          "vertices",
          "views");

  private Bounds() {}

  /**
   * An array of numbers is a vector, not a list of items, and only the size of a request limits it.
   */
  static void checkInput(JsonNode value, LimitClass limits) {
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
      checkInput(inner, limits);
    }
  }

  /** Cuts the result's lists to the row limit, and gives it as JSON. */
  static WrittenJson bound(JsonNode data, Policy policy, ObjectNode meta) {
    LimitClass limits = policy.limits();
    truncate(data, "", limits.items(), meta);
    WrittenJson json = new WrittenJson(data);
    int maximum = limits.responseBytes() - ENVELOPE_BYTES;
    // The contract counts ASCII. Escaping makes a byte three at the most, so most need no count.
    long size = 3L * json.length() <= maximum ? json.length() : json.asciiLength();
    if (size > maximum) {
      String outcome =
          policy.operation() == Operation.READ
              ? ""
              : " The call did run, and any change that it made stands.";
      throw Failure.ofLimit(
          FailureCode.RESPONSE_SIZE_LIMIT_EXCEEDED,
          "The result has %d bytes, and the limit is %d.%s Ask for fewer rows or fields; read-aql-query gives pages."
              .formatted(size, maximum, outcome),
          "response_bytes",
          limits.responseBytes(),
          size);
    }
    return json;
  }

  private static void truncate(JsonNode object, String prefix, int maximum, ObjectNode meta) {
    // A stored document is the user's data, whatever its fields are called: it comes whole or not
    // at all.
    if (object.has("_rev")) {
      return;
    }
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      JsonNode value = field.getValue();
      if (value.isObject()) {
        truncate(value, prefix + field.getKey() + ".", maximum, meta);
      } else if (value.isArray() && value.size() > maximum && ROW_KEYS.contains(field.getKey())) {
        noteTruncation(meta, prefix + field.getKey(), value.size(), maximum);
        field.setValue(Json.array(value.valueStream().limit(maximum).toList()));
      }
    }
  }

  static void noteTruncation(ObjectNode meta, String path, long actual, int maximum) {
    meta.withObjectProperty("policy")
        .withObjectProperty("truncation")
        .put("code", "row_limit_truncated")
        .put("dimension", "rows")
        .withArrayProperty("fields")
        .add(Json.object("path", path, "actual", actual, "returned", maximum, "maximum", maximum));
  }
}
