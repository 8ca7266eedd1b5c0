package io.arangomcp.simulator.aql.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RuleBasedCollator;
import com.ibm.icu.util.ULocale;
import io.arangomcp.simulator.aql.syntax.NodeType;
import java.math.BigDecimal;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** AQL's total order: null, booleans, numbers, strings (alphabetically), arrays, objects. */
public final class ValueOrder {
  private static final Collator ALPHABET = alphabet();

  private ValueOrder() {}

  public static int compare(JsonNode left, JsonNode right) {
    int byType = Integer.compare(rank(left), rank(right));
    if (byType != 0) {
      return byType;
    }
    return switch (left.getNodeType()) {
      case BOOLEAN -> Boolean.compare(left.asBoolean(), right.asBoolean());
      case NUMBER -> compareNumbers(left, right);
      case STRING -> compareStrings(left.asText(), right.asText());
      case ARRAY -> compareArrays(left, right);
      case OBJECT -> compareObjects(left, right);
      default -> 0;
    };
  }

  public static boolean equal(JsonNode left, JsonNode right) {
    return left.isTextual() ? left.equals(right) : compare(left, right) == 0;
  }

  /** The first of each set of equal values, in their original order. */
  public static Stream<JsonNode> distinct(Stream<JsonNode> values) {
    Set<JsonNode> seen = new TreeSet<>(ValueOrder::compare);
    return values.filter(seen::add);
  }

  public static boolean contains(JsonNode array, JsonNode wanted) {
    return array.isArray() && array.valueStream().anyMatch(element -> equal(element, wanted));
  }

  /** Whether a comparison holds, given how its left operand compares to its right one. */
  public static boolean holds(NodeType comparison, int order) {
    return switch (comparison) {
      case LESS -> order < 0;
      case AT_MOST -> order <= 0;
      case GREATER -> order > 0;
      case AT_LEAST -> order >= 0;
      case UNEQUAL -> order != 0;
      default -> order == 0;
    };
  }

  public static boolean holds(NodeType comparison, JsonNode left, JsonNode right) {
    return switch (comparison) {
      case EQUAL -> equal(left, right);
      case UNEQUAL -> !equal(left, right);
      case IN -> contains(right, left);
      case NOT_IN -> !contains(right, left);
      default -> holds(comparison, compare(left, right));
    };
  }

  private static int rank(JsonNode value) {
    return switch (value.getNodeType()) {
      case BOOLEAN -> 1;
      case NUMBER -> 2;
      case STRING -> 3;
      case ARRAY -> 4;
      case OBJECT -> 5;
      default -> 0;
    };
  }

  private static int compareNumbers(JsonNode left, JsonNode right) {
    double difference = left.asDouble() - right.asDouble();
    if (difference != 0 || Math.abs(left.asDouble()) < 0x1p53) {
      return (int) Math.signum(difference);
    }
    return exact(left).compareTo(exact(right));
  }

  private static BigDecimal exact(JsonNode number) {
    return number.isIntegralNumber() ? number.decimalValue() : new BigDecimal(number.asDouble());
  }

  private static int compareStrings(String left, String right) {
    int order = ALPHABET.compare(left, right);
    return order != 0 ? order : left.compareTo(right);
  }

  private static int compareArrays(JsonNode left, JsonNode right) {
    for (int i = 0; i < Math.max(left.size(), right.size()); i++) {
      int order = compare(left.path(i), right.path(i));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private static int compareObjects(JsonNode left, JsonNode right) {
    Set<String> names = new TreeSet<>(ValueOrder::compareStrings);
    left.fieldNames().forEachRemaining(names::add);
    right.fieldNames().forEachRemaining(names::add);
    for (String name : names) {
      int order = compare(left.path(name), right.path(name));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private static Collator alphabet() {
    RuleBasedCollator collator = (RuleBasedCollator) Collator.getInstance(ULocale.US);
    collator.setUpperCaseFirst(true);
    return collator.freeze();
  }
}
