package io.arangomcp.access.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.channel.DocumentView;
import io.arangomcp.common.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first few changed documents, before and after, cut to a size that a person can read. */
final class ChangeSample {
  private static final int MOST_DOCUMENTS = 10;
  private static final DocumentView READABLE = new DocumentView(2000);
  private static final int MOST_FIELD_NAMES = 50;
  private static final List<String> UNSHOWN = List.of("_id", "_rev");

  private final Map<String, JsonNode> entries = new LinkedHashMap<>();

  void offer(DocumentChange change, @Nullable JsonNode after) {
    if (!hasRoomFor(change.id()) || (after == null && change.revision() != null)) {
      return;
    }
    JsonNode before = change.before();
    if (before == null && change.oldRevision() != null) {
      forget(change.id());
      return;
    }
    ObjectNode entry = Json.object("id", change.id(), "change", change.kind().label());
    if (before != null && after != null) {
      // Named, because the difference may lie in a part that is cut.
      entry.set("fields", Json.array(differingFields(before, after)));
    }
    JsonNode earlier = entries.get(change.id());
    entry.set("before", earlier == null ? shown(before) : earlier.path("before"));
    entries.put(change.id(), entry.set("after", shown(after)));
  }

  private static List<String> differingFields(JsonNode before, JsonNode after) {
    return Stream.concat(before.propertyStream(), after.propertyStream())
        .map(Map.Entry::getKey)
        .filter(
            name -> !UNSHOWN.contains(name) && !Objects.equals(before.get(name), after.get(name)))
        .distinct()
        .limit(MOST_FIELD_NAMES)
        .toList();
  }

  private static JsonNode shown(@Nullable JsonNode document) {
    if (!(document instanceof ObjectNode fields)) {
      return Json.of(null);
    }
    return READABLE.shortened(DocumentView.withoutVectors(fields.deepCopy().without(UNSHOWN)));
  }

  private boolean hasRoomFor(String id) {
    return entries.size() < MOST_DOCUMENTS || entries.containsKey(id);
  }

  void forget(String id) {
    entries.remove(id);
  }

  void addAll(ChangeSample later) {
    restore(later.toJson());
  }

  void restore(JsonNode saved) {
    for (JsonNode entry : saved) {
      if (hasRoomFor(entry.path("id").asText())) {
        entries.put(entry.path("id").asText(), entry);
      }
    }
  }

  ArrayNode toJson() {
    return Json.array(entries.values());
  }
}
