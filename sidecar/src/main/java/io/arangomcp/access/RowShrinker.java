package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;

/** Makes rows fit a model's context. Whatever is left out is replaced by a marker that says so. */
public final class RowShrinker {
  /** Longer than any coordinate, colour or short series; shorter than any embedding. */
  private static final int LONGEST_PLAIN_NUMBERS = 64;

  private static final String CUT = "_cut";

  private RowShrinker() {}

  /**
   * The value with each long numeric array replaced by a marker. The value itself may be changed.
   */
  public static JsonNode withoutVectors(JsonNode value) {
    if (value instanceof ArrayNode array) {
      if (array.size() > LONGEST_PLAIN_NUMBERS
          && array.valueStream().allMatch(JsonNode::isNumber)) {
        return TextNode.valueOf("<" + array.size() + " numbers omitted>");
      }
      for (int i = 0; i < array.size(); i++) {
        array.set(i, withoutVectors(array.get(i)));
      }
    } else if (value instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(withoutVectors(field.getValue())));
    }
    return value;
  }

  /** A copy of at most {@code maxBytes} that keeps as much of the value's shape as fits. */
  static JsonNode cutTo(JsonNode value, int maxBytes) {
    for (int allowance = maxBytes; allowance > 0; allowance = allowance * 2 / 3) {
      JsonNode cut = cut(value, allowance);
      if (Json.bytes(cut).length <= maxBytes) {
        return cut;
      }
    }
    return TextNode.valueOf("<row omitted>");
  }

  private static JsonNode cut(JsonNode value, int allowance) {
    int members = Math.max(1, allowance / 16);
    if (value.isTextual()) {
      String text = value.asText();
      int kept = Math.max(allowance, 64);
      return text.length() <= kept
          ? value
          : TextNode.valueOf(
              Texts.abbreviate(text, kept) + "<cut from " + text.length() + " characters>");
    }
    if (value.isArray()) {
      ArrayNode array =
          Json.array(
              value.valueStream().limit(members).map(element -> cut(element, allowance)).toList());
      return value.size() <= members
          ? array
          : array.add("<" + (value.size() - members) + " more items cut>");
    }
    if (value.isObject()) {
      int fields = Math.max(members, 16);
      ObjectNode object = Json.object();
      value
          .propertyStream()
          .limit(fields)
          .forEach(field -> object.set(field.getKey(), cut(field.getValue(), allowance)));
      return value.size() <= fields
          ? object
          : object.put(CUT, "<" + (value.size() - fields) + " more fields cut>");
    }
    return value;
  }
}
