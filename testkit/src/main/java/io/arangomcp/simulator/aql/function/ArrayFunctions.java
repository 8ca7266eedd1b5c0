package io.arangomcp.simulator.aql.function;

import static io.arangomcp.simulator.aql.value.ValueOrder.contains;
import static io.arangomcp.simulator.aql.value.ValueOrder.distinct;
import static io.arangomcp.simulator.aql.value.Values.array;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Array functions. Where AQL promises no order, the result is reversed, as it often really is. */
final class ArrayFunctions {
  private ArrayFunctions() {}

  static void addTo(Functions table) {
    table.add("FIRST", 1, 1, call -> Values.at(call.require(0, JsonNode::isArray), Values.of(0)));
    table.add("LAST", 1, 1, call -> Values.at(call.require(0, JsonNode::isArray), Values.of(-1)));
    table.add(
        "NTH",
        2,
        2,
        call -> Values.orNull(call.require(0, JsonNode::isArray).get(call.integer(1))));
    table.add(
        "POSITION CONTAINS_ARRAY",
        2,
        3,
        call -> {
          List<JsonNode> list = call.expectedList(0);
          int position =
              IntStream.range(0, list.size())
                  .filter(i -> ValueOrder.equal(list.get(i), call.get(1)))
                  .findFirst()
                  .orElse(-1);
          return call.flag(2) ? Values.of(position) : Values.of(position >= 0);
        });
    table.add("PUSH", 2, 3, call -> insert(call, List::addLast));
    table.add("UNSHIFT", 2, 3, call -> insert(call, List::addFirst));
    table.add(
        "POP",
        1,
        1,
        call ->
            call.get(0).isNull()
                ? Values.NULL
                : array(call.list(0).stream().limit(Math.max(0, call.get(0).size() - 1))));
    table.add(
        "SHIFT",
        1,
        1,
        call -> call.get(0).isNull() ? Values.NULL : array(call.list(0).stream().skip(1)));
    table.add(
        "APPEND",
        2,
        3,
        call -> {
          if (call.get(1).isNull()) {
            return call.get(0);
          }
          List<JsonNode> list = call.listOrEmpty(0);
          list.addAll(call.get(1).isArray() ? call.list(1) : List.of(call.get(1)));
          return array(call.flag(2) ? distinct(list.stream()) : list.stream());
        });
    table.add(
        "SLICE",
        2,
        3,
        call -> {
          List<JsonNode> list = call.list(0);
          int start = Math.clamp(fromEnd(call.integer(1), list), 0, list.size());
          long length = call.integer(2, list.size());
          return array(
              list.subList(
                  start,
                  Math.clamp(
                      length < 0 ? list.size() + length : start + length, start, list.size())));
        });
    table.add(
        "REVERSE",
        1,
        1,
        call ->
            call.get(0).isTextual()
                ? Values.of(new StringBuilder(call.text(0)).reverse().toString())
                : array(call.expectedList(0).reversed()));
    table.add(
        "FLATTEN", 1, 2, call -> array(flatten(call.expectedList(0).stream(), call.integer(1, 1))));
    table.add(
        "REMOVE_NTH",
        2,
        2,
        call -> {
          List<JsonNode> list = call.listOrEmpty(0);
          return array(
              IntStream.range(0, list.size())
                  .filter(i -> i != fromEnd(call.integer(1), list))
                  .mapToObj(list::get));
        });
    table.add("REPLACE_NTH", 3, 4, ArrayFunctions::replaceNth);
    table.add(
        "REMOVE_VALUE",
        2,
        3,
        call -> {
          AtomicInteger remaining = new AtomicInteger(call.integer(2, Integer.MAX_VALUE));
          return array(
              call.listOrEmpty(0).stream()
                  .filter(
                      value ->
                          !ValueOrder.equal(value, call.get(1))
                              || remaining.getAndDecrement() <= 0));
        });
    table.add(
        "REMOVE_VALUES",
        2,
        2,
        call -> array(call.listOrEmpty(0).stream().filter(value -> !contains(call.get(1), value))));
    table.add(
        "INTERLEAVE",
        2,
        Functions.MANY,
        call -> {
          List<List<JsonNode>> lists = lists(call);
          int longest = lists.stream().mapToInt(List::size).max().orElse(0);
          return array(
              IntStream.range(0, longest)
                  .boxed()
                  .flatMap(
                      i ->
                          lists.stream().filter(list -> i < list.size()).map(list -> list.get(i))));
        });
    table.add("RANGE", 2, 3, ArrayFunctions::range);
    addSetFunctions(table);
  }

  private static void addSetFunctions(Functions table) {
    table.add("UNIQUE", 1, 1, call -> array(distinct(call.expectedList(0).stream())));
    table.add(
        "SORTED", 1, 1, call -> array(call.expectedList(0).stream().sorted(ValueOrder::compare)));
    table.add(
        "SORTED_UNIQUE",
        1,
        1,
        call -> array(distinct(call.expectedList(0).stream()).sorted(ValueOrder::compare)));
    table.add(
        "COUNT_DISTINCT COUNT_UNIQUE",
        1,
        1,
        call -> Values.of(distinct(call.expectedList(0).stream()).count()));
    table.add("UNION", 2, Functions.MANY, call -> array(all(call)));
    table.add("UNION_DISTINCT_STABLE", 2, Functions.MANY, call -> array(distinct(all(call))));
    table.add("UNION_DISTINCT", 2, Functions.MANY, call -> select(call, _ -> true));
    table.add(
        "INTERSECTION",
        2,
        Functions.MANY,
        call -> select(call, value -> holders(call, value) == call.size()));
    table.add(
        "OUTERSECTION",
        2,
        Functions.MANY,
        call -> select(call, value -> holders(call, value) == 1));
    table.add(
        "MINUS",
        2,
        Functions.MANY,
        call -> select(call, value -> holders(call, value) == 1 && contains(call.get(0), value)));
    table.add(
        "JACCARD",
        2,
        2,
        call -> {
          double union = select(call, _ -> true).size();
          return Values.of(
              union == 0 ? 1 : select(call, value -> holders(call, value) == 2).size() / union);
        });
  }

  private static Stream<JsonNode> flatten(Stream<JsonNode> values, int depth) {
    return depth <= 0
        ? values
        : values.flatMap(
            value -> value.isArray() ? flatten(value.valueStream(), depth - 1) : Stream.of(value));
  }

  private static int fromEnd(int position, List<JsonNode> list) {
    return position < 0 ? list.size() + position : position;
  }

  private static List<List<JsonNode>> lists(Call call) {
    return IntStream.range(0, call.size()).mapToObj(call::list).toList();
  }

  private static Stream<JsonNode> all(Call call) {
    return lists(call).stream().flatMap(List::stream);
  }

  private static JsonNode select(Call call, Predicate<JsonNode> wanted) {
    return array(distinct(all(call)).filter(wanted).toList().reversed());
  }

  private static long holders(Call call, JsonNode value) {
    return call.arguments().stream().filter(array -> contains(array, value)).count();
  }

  private static JsonNode insert(Call call, BiConsumer<List<JsonNode>, JsonNode> add) {
    List<JsonNode> list = call.listOrEmpty(0);
    if (!call.flag(2) || !contains(call.get(0), call.get(1))) {
      add.accept(list, call.get(1));
    }
    return array(list);
  }

  private static JsonNode replaceNth(Call call) {
    List<JsonNode> list = call.list(0);
    int position = Math.max(0, fromEnd(call.integer(1), list));
    if (position > list.size() && !call.has(3)) {
      throw ErrorCode.QUERY_FUNCTION_ARGUMENT_TYPE_MISMATCH.error(call.name());
    }
    call.context().requireRoom(16.0 * position);
    while (list.size() <= position) {
      list.add(call.get(3));
    }
    list.set(position, call.get(2));
    return array(list);
  }

  private static JsonNode range(Call call) {
    if (call.get(2).isNull()) {
      return Values.range(Values.integer(call.get(0)), Values.integer(call.get(1)));
    }
    double step = call.number(2);
    double steps = (call.number(1) - call.number(0)) / step;
    if (step == 0 || steps < 0) {
      throw call.reject();
    }
    call.context().requireRoom(16 * steps);
    ArrayNode range = array();
    for (double value = call.number(0);
        step > 0 ? value <= call.number(1) : value >= call.number(1);
        value += step) {
      range.add(Values.of(value));
    }
    return range;
  }
}
