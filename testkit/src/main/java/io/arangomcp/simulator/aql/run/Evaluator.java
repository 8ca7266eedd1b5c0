package io.arangomcp.simulator.aql.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.function.Functions;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.syntax.Variable;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Computes expressions. */
public final class Evaluator {
  private final QueryContext context;

  public Evaluator(QueryContext context) {
    this.context = context;
  }

  public boolean test(Node node, Row row) {
    return Values.truth(value(node, row));
  }

  public JsonNode value(Node node, Row row) {
    return switch (node.type()) {
      case VALUE, NOTHING -> node.value();
      case REFERENCE -> row.get(node.variable());
      case ATTRIBUTE -> Values.orNull(operand(node, 0, row).get(node.name()));
      case INDEXED -> Values.at(operand(node, 0, row), operand(node, 1, row));
      case ARRAY -> array(node, row);
      case OBJECT -> object(node, row);
      case RANGE ->
          Values.range(
              Values.integer(operand(node, 0, row)), Values.integer(operand(node, 1, row)));
      case CALL -> call(node, row);
      case USER_CALL -> throw Functions.userFunctionFailure(node.name(), context);
      case NOT -> Values.of(!test(node.child(0), row));
      case UNARY_PLUS, UNARY_MINUS -> signed(operand(node, 0, row), node.is(NodeType.UNARY_MINUS));
      case AND, OR -> {
        JsonNode left = operand(node, 0, row);
        yield Values.truth(left) == node.is(NodeType.AND) ? operand(node, 1, row) : left;
      }
      case TERNARY -> {
        JsonNode condition = operand(node, 0, row);
        if (!Values.truth(condition)) {
          yield value(node.children().getLast(), row);
        }
        yield node.children().size() == 2 ? condition : operand(node, 1, row);
      }
      case PLUS, MINUS, TIMES, DIVISION, MODULUS ->
          arithmetic(node.type(), operand(node, 0, row), operand(node, 1, row));
      case EQUAL, UNEQUAL, LESS, AT_MOST, GREATER, AT_LEAST, IN, NOT_IN ->
          Values.of(ValueOrder.holds(node.type(), operand(node, 0, row), operand(node, 1, row)));
      case ARRAY_COMPARISON -> compareEach(node, row);
      case EXPANSION -> expand(node, row);
      case COLLECTION, VIEW ->
          throw ErrorCode.QUERY_COLLECTION_USED_IN_EXPRESSION.error(node.name());
      default -> throw SimulatedError.notImplemented("an expression of type " + node.type());
    };
  }

  private JsonNode operand(Node node, int index, Row row) {
    return value(node.child(index), row);
  }

  private JsonNode call(Node call, Row row) {
    Optional<JsonNode> fromIndex =
        Functions.needsIndex(call.name()) ? row.answer(call) : Optional.empty();
    return fromIndex.orElseGet(
        () ->
            Functions.call(
                call.name(),
                call.arguments().stream().map(argument -> value(argument, row)).toList(),
                context));
  }

  private JsonNode array(Node node, Row row) {
    ArrayNode array = Values.array();
    for (Node element : node.children()) {
      if (element.is(NodeType.SPREAD)) {
        spread(element, row, JsonNode::isArray).forEach(array::add);
      } else {
        array.add(value(element, row));
      }
    }
    return array;
  }

  private JsonNode object(Node node, Row row) {
    ObjectNode object = Values.object();
    BiConsumer<String, JsonNode> put =
        context.majorVersion() < 4 ? object::putIfAbsent : object::replace;
    for (Node element : node.children()) {
      switch (element.type()) {
        case SPREAD -> spread(element, row, JsonNode::isObject).forEachEntry(put);
        case CALCULATED_ELEMENT ->
            put.accept(Values.text(operand(element, 0, row)), operand(element, 1, row));
        default -> put.accept(element.name(), operand(element, 0, row));
      }
    }
    return object;
  }

  private JsonNode spread(Node spread, Row row, Predicate<JsonNode> fits) {
    JsonNode value = operand(spread, 0, row);
    if (!fits.test(value) && !value.isNull()) {
      throw SimulatedError.notImplemented("spreading a value of another type");
    }
    return value;
  }

  private static JsonNode signed(JsonNode value, boolean negated) {
    int sign = negated ? -1 : 1;
    return value.isLong()
        ? Values.of(sign * value.asLong())
        : Values.of(sign * Values.number(value));
  }

  /** At run time ArangoDB computes in doubles, even on integers. */
  private JsonNode arithmetic(NodeType operator, JsonNode left, JsonNode right) {
    if (operator == NodeType.PLUS
        && context.majorVersion() >= 4
        && (left.isTextual() || right.isTextual())) {
      return Values.of(Values.text(left) + Values.text(right));
    }
    double a = Values.number(left);
    double b = Values.number(right);
    if (b == 0 && (operator == NodeType.DIVISION || operator == NodeType.MODULUS)) {
      context.warn(ErrorCode.QUERY_DIVISION_BY_ZERO.error());
      return Values.NULL;
    }
    double result =
        switch (operator) {
          case PLUS -> a + b;
          case MINUS -> a - b;
          case TIMES -> a * b;
          case DIVISION -> a / b;
          default -> a % b;
        };
    return Values.of(result);
  }

  private JsonNode compareEach(Node node, Row row) {
    JsonNode left = operand(node, 0, row);
    JsonNode right = operand(node, 1, row);
    NodeType comparison = NodeType.valueOf(node.name());
    long hits =
        left.valueStream().filter(element -> ValueOrder.holds(comparison, element, right)).count();
    return Values.of(left.isArray() && suffices(node.child(2), hits, left.size(), row));
  }

  /** Whether this many hits satisfy a quantifier, an exact number or a range. */
  private boolean suffices(Node quantifier, long hits, int total, Row row) {
    if (!quantifier.is(NodeType.QUANTIFIER)) {
      JsonNode wanted = value(quantifier, row);
      return wanted.isArray()
          ? ValueOrder.contains(wanted, Values.of(hits))
          : wanted.isNull() ? hits > 0 : hits == Values.integer(wanted);
    }
    return switch (quantifier.name()) {
      case "all" -> hits == total;
      case "any" -> hits > 0;
      case "none" -> hits == 0;
      default -> hits >= Values.integer(operand(quantifier, 0, row));
    };
  }

  private JsonNode expand(Node node, Row row) {
    JsonNode source = operand(node.child(0), 1, row);
    Variable element = node.child(0).child(0).variable();
    Node filter = node.child(2);
    Stream<JsonNode> values = source.isArray() ? source.valueStream() : Stream.empty();
    for (int stars = node.value().asInt(); stars > 1; stars--) {
      values = values.flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value));
    }
    Stream<Row> rows =
        values
            .map(value -> row.with(element, value))
            .filter(
                candidate -> {
                  context.data().checkAlive();
                  return !filter.isPresent() || test(filter.child(1), candidate);
                });
    if (node.value().asInt() == 0) {
      return Values.of(
          source.isArray()
              && suffices(
                  filter.isPresent() ? filter.child(0) : filter, rows.count(), source.size(), row));
    }
    if (node.child(3).isPresent()) {
      long offset = Values.integer(operand(node.child(3), 0, row));
      long count = Values.integer(operand(node.child(3), 1, row));
      rows = offset < 0 || count < 0 ? Stream.empty() : rows.skip(offset).limit(count);
    } else {
      context.requireRoom(16.0 * source.size());
    }
    return Values.array(
        rows.map(
            kept -> {
              JsonNode reached = operand(node, 1, kept);
              return node.child(4).isPresent()
                  ? operand(node, 4, row.with(element, reached))
                  : reached;
            }));
  }
}
