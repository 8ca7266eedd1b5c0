package io.arangomcp.access.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes sure that a schema's references stay inside it, lead somewhere, and come to an end. */
final class References {
  /** References can double the work at each step, so a short schema could take for ever. */
  private static final int MOST_APPLIED = 1000;

  private final JsonNode root;
  private final Set<JsonNode> visited = Collections.newSetFromMap(new IdentityHashMap<>());

  /**
   * For each schema, how many are applied with it to the same value; 0 while that is being counted.
   */
  private final IdentityHashMap<JsonNode, Integer> applied = new IdentityHashMap<>();

  References(JsonNode root) {
    this.root = root;
  }

  void check() {
    Deque<JsonNode> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      JsonNode schema = pending.pop();
      if (visited.add(schema)) {
        countApplied(schema, 0);
        target(schema).ifPresent(pending::push);
        schema.forEachEntry(
            (keyword, value) -> pending.addAll(Keywords.subschemas(keyword, value).values()));
      }
    }
  }

  private int countApplied(JsonNode schema, int depth) {
    Integer known = applied.putIfAbsent(schema, 0);
    if (known != null && known > 0) {
      return known;
    }
    if (known != null || depth > Json.MAX_INPUT_DEPTH) {
      throw SchemaRule.refusal("has references that lead in a circle, or too far.");
    }
    List<JsonNode> inPlace = new ArrayList<>(target(schema).stream().toList());
    Keywords.IN_PLACE.forEach(
        keyword -> inPlace.addAll(Keywords.subschemas(keyword, schema.path(keyword)).values()));
    int count = 1 + inPlace.stream().mapToInt(inner -> countApplied(inner, depth + 1)).sum();
    if (count > MOST_APPLIED) {
      throw SchemaRule.refusal("applies more than " + MOST_APPLIED + " subschemas to one value.");
    }
    applied.put(schema, count);
    return count;
  }

  private Optional<JsonNode> target(JsonNode schema) {
    if (!schema.has("$ref")) {
      return Optional.empty();
    }
    String reference = schema.path("$ref").asText();
    String refers = "refers to " + Json.quote(reference) + ", which is not ";
    try {
      if (reference.startsWith("#")
          && root.at(URI.create(reference).getFragment()) instanceof ObjectNode target) {
        return Optional.of(target);
      }
    } catch (IllegalArgumentException e) {
      throw SchemaRule.refusal(refers + "a JSON pointer such as #/definitions/name.");
    }
    throw SchemaRule.refusal(refers + "in it. ArangoDB loads no other schema.");
  }
}
