package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;

/**
 * A digest of rows that ignores their order but not how often each occurs. It adds up the rows'
 * SHA-256 digests, so any number of rows takes the same memory.
 *
 * <p>The order of an object's keys is ignored too, and numbers are compared by exact value: 1
 * equals 1.0, while 2^53 and 2^53 + 1 differ.
 */
final class RowMultiset {
  private BigInteger sum = BigInteger.ZERO;

  void add(JsonNode row) {
    sum = sum.add(new BigInteger(Texts.sha256(Json.bytes(canonical(row))), 16));
  }

  String signature() {
    return Texts.sha256(sum.toByteArray());
  }

  private static JsonNode canonical(JsonNode value) {
    if (value.isObject()) {
      ObjectNode sorted = Json.object();
      value
          .propertyStream()
          .sorted(Map.Entry.comparingByKey())
          .forEach(field -> sorted.set(field.getKey(), canonical(field.getValue())));
      return sorted;
    }
    if (value.isArray()) {
      return Json.array(value.valueStream().map(RowMultiset::canonical).toList());
    }
    if (value.isDouble() && value.asDouble() == Math.rint(value.asDouble())) {
      return Json.array().numberNode(new BigDecimal(value.asDouble()).toBigInteger());
    }
    return value;
  }
}
