package io.arangomcp.simulator.aql.function;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** One call of a function. An absent argument reads as null. */
public record Call(String name, List<JsonNode> arguments, QueryContext context) {
  /** Ends the call with a warning and the result null. */
  static final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final SimulatedError warning;

    Rejection(SimulatedError warning) {
      super(null, null, false, false);
      this.warning = warning;
    }

    SimulatedError warning() {
      return warning;
    }
  }

  Rejection reject() {
    return new Rejection(ErrorCode.QUERY_FUNCTION_ARGUMENT_TYPE_MISMATCH.error(name));
  }

  Rejection reject(ErrorCode code) {
    return new Rejection(code.withMessage("in function '" + name + "()': " + code.message()));
  }

  int size() {
    return arguments.size();
  }

  boolean has(int index) {
    return index < arguments.size();
  }

  JsonNode get(int index) {
    return has(index) ? arguments.get(index) : Values.NULL;
  }

  List<JsonNode> from(int index) {
    return arguments.subList(index, arguments.size());
  }

  /** The arguments from here on or, if that is a single array, its elements. */
  List<JsonNode> spread(int index) {
    return size() == index + 1 && get(index).isArray() ? list(index) : from(index);
  }

  String text(int index) {
    return Values.text(get(index));
  }

  double number(int index) {
    return Values.number(get(index));
  }

  int integer(int index) {
    return Math.clamp(Values.integer(get(index)), -Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  int integer(int index, int fallback) {
    return get(index).isNull() ? fallback : integer(index);
  }

  boolean flag(int index) {
    return Values.truth(get(index));
  }

  JsonNode require(int index, Predicate<JsonNode> valid) {
    if (!valid.test(get(index))) {
      throw reject();
    }
    return get(index);
  }

  String string(int index) {
    return require(index, JsonNode::isTextual).asText();
  }

  JsonNode object(int index) {
    return require(index, JsonNode::isObject);
  }

  /** A copy of an array argument, free to be changed. */
  List<JsonNode> list(int index) {
    JsonNode array = require(index, JsonNode::isArray);
    context.requireRoom(16.0 * array.size());
    return array.valueStream().collect(Collectors.toCollection(ArrayList::new));
  }

  /** As {@link #list}, for the functions that complain with "array expected". */
  List<JsonNode> expectedList(int index) {
    if (!get(index).isArray()) {
      throw reject(ErrorCode.QUERY_ARRAY_EXPECTED);
    }
    return list(index);
  }

  List<JsonNode> listOrEmpty(int index) {
    return get(index).isNull() ? new ArrayList<>() : list(index);
  }
}
