package io.arangomcp.simulator.aql.function;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions on objects and document identifiers. */
final class ObjectFunctions {
  private ObjectFunctions() {}

  static void addTo(Functions table) {
    table.add("HAS", 2, 2, call -> Values.of(call.get(0).has(call.text(1))));
    table.add(
        "ATTRIBUTES KEYS",
        1,
        3,
        call -> {
          Stream<String> names = attributes(call).map(Map.Entry::getKey);
          return Values.strings((call.flag(2) ? names.sorted() : names).toList());
        });
    table.add("VALUES", 1, 2, call -> Values.array(attributes(call).map(Map.Entry::getValue)));
    table.add(
        "ENTRIES",
        1,
        1,
        call ->
            Values.array(
                attributes(call)
                    .map(entry -> Values.array().add(entry.getKey()).add(entry.getValue()))));
    table.add(
        "KEEP KEEP_RECURSIVE UNSET UNSET_RECURSIVE",
        2,
        Functions.MANY,
        call -> {
          Set<String> names =
              call.from(1).stream()
                  .flatMap(name -> name.isArray() ? name.valueStream() : Stream.of(name))
                  .map(Values::text)
                  .collect(Collectors.toSet());
          return select(
              call.object(0),
              name -> names.contains(name) == call.name().startsWith("KEEP"),
              call.name().endsWith("RECURSIVE"));
        });
    table.add(
        "MERGE MERGE_RECURSIVE",
        1,
        Functions.MANY,
        call -> {
          ObjectNode merged = Values.object();
          for (JsonNode part : call.spread(0)) {
            if (!part.isObject()) {
              throw call.reject();
            }
            mergeInto(merged, part, call.name().endsWith("RECURSIVE"));
          }
          return merged;
        });
    table.add(
        "ZIP",
        2,
        2,
        call -> {
          List<JsonNode> names = call.list(0);
          JsonNode values =
              call.require(1, value -> value.isArray() && value.size() == names.size());
          ObjectNode zipped = Values.object();
          for (int i = 0; i < names.size(); i++) {
            zipped.putIfAbsent(Values.text(names.get(i)), values.get(i));
          }
          return zipped;
        });
    table.add(
        "MATCHES",
        2,
        3,
        call -> {
          JsonNode document = call.object(0);
          List<JsonNode> examples = call.get(1).isArray() ? call.list(1) : List.of(call.object(1));
          int position =
              IntStream.range(0, examples.size())
                  .filter(i -> matches(document, examples.get(i)))
                  .findFirst()
                  .orElse(-1);
          return call.flag(2) ? Values.of(position) : Values.of(position >= 0);
        });
    table.add(
        "TRANSLATE",
        2,
        3,
        call ->
            requireNonNullElse(call.object(1).get(call.text(0)), call.get(call.has(2) ? 2 : 0)));
    table.add("VALUE", 2, 2, call -> call.list(1).stream().reduce(call.object(0), Values::at));
    table.add("PARSE_COLLECTION", 1, 1, call -> Values.of(identifier(call, 0).getFirst()));
    table.add("PARSE_KEY", 1, 1, call -> Values.of(identifier(call, 0).getLast()));
    table.add(
        "PARSE_IDENTIFIER",
        1,
        1,
        call ->
            Values.object()
                .put("collection", identifier(call, 0).getFirst())
                .put("key", identifier(call, 0).getLast()));
    table.add(
        "IS_SAME_COLLECTION",
        2,
        2,
        call -> Values.of(identifier(call, 1).getFirst().equals(call.string(0))));
  }

  private static Stream<Map.Entry<String, JsonNode>> attributes(Call call) {
    return call.object(0)
        .propertyStream()
        .filter(entry -> !call.flag(1) || !entry.getKey().startsWith("_"));
  }

  private static JsonNode select(JsonNode object, Predicate<String> kept, boolean recursive) {
    ObjectNode selected = Values.object();
    object.forEachEntry(
        (name, value) -> {
          if (kept.test(name)) {
            selected.set(name, recursive && value.isObject() ? select(value, kept, true) : value);
          }
        });
    return selected;
  }

  private static ObjectNode mergeInto(ObjectNode target, JsonNode part, boolean recursive) {
    part.forEachEntry(
        (name, value) ->
            target.set(
                name,
                recursive && value.isObject() && target.get(name) instanceof ObjectNode earlier
                    ? mergeInto(earlier.deepCopy(), value, true)
                    : value));
    return target;
  }

  private static boolean matches(JsonNode document, JsonNode example) {
    return example.isObject()
        && example
            .propertyStream()
            .allMatch(entry -> ValueOrder.equal(document.path(entry.getKey()), entry.getValue()));
  }

  private static List<String> identifier(Call call, int index) {
    JsonNode id = call.get(index).isObject() ? call.get(index).path("_id") : call.get(index);
    List<String> parts = List.of(id.asText().split("/", -1));
    if (parts.size() != 2) {
      throw call.reject();
    }
    return parts;
  }
}
