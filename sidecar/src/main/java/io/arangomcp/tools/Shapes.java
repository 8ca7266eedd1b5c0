package io.arangomcp.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** ArangoDB's replies in the shapes of the contract, which follow python-arango. */
public final class Shapes {
  private Shapes() {}

  /**
   * A table for {@link #renamed}. Each word is one of ArangoDB's names, which becomes what follows
   * its {@code =}, or else its snake case.
   */
  public static Map<String, String> names(String words) {
    Map<String, String> names = new HashMap<>();
    for (String word : Texts.words(words)) {
      String[] sides = word.split("=", 2);
      String snakeCase = word.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
      names.put(sides[0], sides.length == 2 ? sides[1] : snakeCase);
    }
    return Map.copyOf(names);
  }

  /** The reply's fields, with these ones renamed and without the status fields of an HTTP reply. */
  public static ObjectNode renamed(JsonNode reply, Map<String, String> names) {
    ObjectNode shaped = Json.object();
    reply.forEachEntry((name, value) -> shaped.set(names.getOrDefault(name, name), value));
    return shaped.remove(List.of("error", "code"));
  }

  public static ObjectNode withoutHttpStatus(JsonNode reply) {
    return renamed(reply, Map.of());
  }

  /** These fields of the reply; one that it lacks is null. */
  public static ObjectNode only(JsonNode reply, String... fields) {
    ObjectNode shaped = Json.object();
    Stream.of(fields).forEach(field -> shaped.set(field, reply.get(field)));
    return shaped;
  }

  public static <T> List<T> each(JsonNode array, Function<JsonNode, T> shape) {
    return array.valueStream().map(shape).toList();
  }

  /** The start of a result that says what was done. */
  public static ObjectNode status(String sentence) {
    return Json.object("status", sentence);
  }

  /** The data, with the {@code warnings} of a query if it had any. */
  public static ObjectNode withWarnings(ObjectNode data, JsonNode holder) {
    return holder.path("warnings").isEmpty() ? data : data.set("warnings", holder.path("warnings"));
  }
}
