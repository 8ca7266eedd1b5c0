package io.arangomcp.simulator.aql.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.Collection;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes AQL values and casts between their types. A missing node counts as null. */
public final class Values {
  public static final JsonNode NULL = NullNode.getInstance();

  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");

  private Values() {}

  public static JsonNode of(boolean value) {
    return JSON.booleanNode(value);
  }

  public static JsonNode of(String value) {
    return JSON.textNode(value);
  }

  public static JsonNode of(long value) {
    return value == (int) value ? JSON.numberNode((int) value) : JSON.numberNode(value);
  }

  /** AQL has no NaN and no infinity: they become null. */
  public static JsonNode of(double value) {
    if (!Double.isFinite(value)) {
      return NULL;
    }
    return value == Math.rint(value) && Math.abs(value) <= 0x1p53
        ? of((long) value)
        : JSON.numberNode(value);
  }

  public static ObjectNode object() {
    return JSON.objectNode();
  }

  public static ArrayNode array() {
    return JSON.arrayNode();
  }

  public static ArrayNode array(Collection<? extends JsonNode> elements) {
    return array().addAll(elements);
  }

  public static ArrayNode array(Stream<? extends JsonNode> elements) {
    return array(elements.toList());
  }

  public static ArrayNode strings(Collection<String> elements) {
    return array(elements.stream().map(Values::of));
  }

  /** The integers from one to the other, computed as they are read. */
  public static ArrayNode range(long from, long to) {
    if (Math.abs((double) to - (double) from) >= Integer.MAX_VALUE) {
      throw ErrorCode.QUERY_NUMBER_OUT_OF_RANGE.error();
    }
    return new ArrayNode(
        JSON,
        new AbstractList<>() {
          @Override
          public JsonNode get(int index) {
            return of(from <= to ? from + index : from - index);
          }

          @Override
          public int size() {
            return (int) Math.abs(to - from) + 1;
          }
        });
  }

  public static boolean isNull(JsonNode value) {
    return value.isNull() || value.isMissingNode();
  }

  public static JsonNode orNull(@Nullable JsonNode value) {
    return value == null || value.isMissingNode() ? NULL : value;
  }

  /** {@code container[key]}; a negative position counts from the end. */
  public static JsonNode at(JsonNode container, JsonNode key) {
    if (container.isObject() && (key.isTextual() || key.isNumber())) {
      return orNull(container.get(text(key)));
    }
    if (container.isArray() && (key.isNumber() || NUMBER.matcher(key.asText()).matches())) {
      long position = integer(key) < 0 ? integer(key) + container.size() : integer(key);
      return position >= 0 && position < container.size() ? container.get((int) position) : NULL;
    }
    return NULL;
  }

  public static boolean truth(JsonNode value) {
    return switch (value.getNodeType()) {
      case BOOLEAN -> value.asBoolean();
      case NUMBER -> value.asDouble() != 0;
      case STRING -> !value.asText().isEmpty();
      default -> value.isContainerNode();
    };
  }

  public static double number(JsonNode value) {
    return strictNumber(value).orElse(0);
  }

  public static long integer(JsonNode value) {
    return value.isLong() ? value.asLong() : (long) number(value);
  }

  /** Empty for a value that does not stand for a number. */
  public static OptionalDouble strictNumber(JsonNode value) {
    if (value.isTextual()) {
      String text = value.asText().strip();
      if (text.isEmpty()) {
        return OptionalDouble.of(0);
      }
      double number = NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
      return Double.isFinite(number) ? OptionalDouble.of(number) : OptionalDouble.empty();
    }
    if (value.isArray() && value.size() == 1) {
      return strictNumber(value.get(0));
    }
    return value.isObject() || value.size() > 1
        ? OptionalDouble.empty()
        : OptionalDouble.of(value.asDouble());
  }

  public static String text(JsonNode value) {
    if (isNull(value)) {
      return "";
    }
    return value.isTextual() ? value.asText() : json(value);
  }

  /** Compact JSON, with numbers written as JavaScript writes them. */
  public static String json(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().map(Values::json).collect(Collectors.joining(",", "[", "]"));
    }
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(entry -> of(entry.getKey()) + ":" + json(entry.getValue()))
          .collect(Collectors.joining(",", "{", "}"));
    }
    if (!value.isFloatingPointNumber()) {
      return orNull(value).toString();
    }
    BigDecimal digits = BigDecimal.valueOf(value.asDouble()).stripTrailingZeros();
    double size = Math.abs(value.asDouble());
    return size >= 1e21 || (size < 1e-6 && size > 0)
        ? digits.toString().replace('E', 'e')
        : digits.toPlainString();
  }

  public static String typeName(JsonNode value) {
    return value.isBoolean() ? "bool" : orNull(value).getNodeType().name().toLowerCase(Locale.ROOT);
  }
}
