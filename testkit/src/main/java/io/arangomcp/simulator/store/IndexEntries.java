package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The entries that a document has in an index. */
final class IndexEntries {
  private static final String EXPANSION = "[*]";

  private IndexEntries() {}

  /** Each entry is text that no other index and no other combination of values gives. */
  static Set<String> of(JsonNode index, JsonNode document) {
    List<String> fields = new ArrayList<>(Json.strings(index.path("prefixFields")));
    fields.addAll(Json.strings(index.path("fields")));
    // All expanded fields of one index run over the same array.
    int count =
        fields.stream()
            .filter(field -> field.contains(EXPANSION))
            .findFirst()
            .map(field -> array(document, field).size())
            .orElse(1);
    Set<String> entries = new LinkedHashSet<>();
    for (int i = 0; i < count; i++) {
      int position = i;
      List<JsonNode> values =
          fields.stream().map(field -> value(document, field, position)).toList();
      if (index.path("sparse").asBoolean() && values.stream().anyMatch(JsonNode::isNull)) {
        continue;
      }
      boolean repeated =
          !entries.add(index.path("id").asText() + Json.canonical(Json.array(values)));
      if (repeated && !index.path("deduplicate").asBoolean(true)) {
        throw violation(index, document.path("_key").asText());
      }
    }
    return entries;
  }

  static SimulatedError violation(JsonNode index, String conflictingKey) {
    return ErrorCode.UNIQUE_CONSTRAINT_VIOLATED.withMessage(
        "unique constraint violated - in index %s of type %s over '%s'; conflicting key: %s"
            .formatted(
                index.path("name").asText(),
                index.path("type").asText(),
                String.join(", ", Json.strings(index.path("fields"))),
                conflictingKey));
  }

  /** The value at a dotted path; a JSON null if there is none. */
  static JsonNode at(JsonNode document, String path) {
    JsonNode value = document;
    for (String name : path.split("\\.", -1)) {
      value = name.isEmpty() ? value : value.path(name);
    }
    return value.isMissingNode() ? NullNode.getInstance() : value;
  }

  private static JsonNode array(JsonNode document, String field) {
    JsonNode value = at(document, field.substring(0, field.indexOf(EXPANSION)));
    return value.isArray() ? value : MissingNode.getInstance();
  }

  private static JsonNode value(JsonNode document, String field, int position) {
    int expansion = field.indexOf(EXPANSION);
    return expansion < 0
        ? at(document, field)
        : at(
            array(document, field).path(position), field.substring(expansion + EXPANSION.length()));
  }
}
