package io.arangomcp.access.journal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * The documents that were left alone because someone else has written them: all counted, the first
 * named.
 */
public final class EditedSince {
  private static final int MOST_NAMED = 1000;

  private final List<String> ids = new ArrayList<>();
  private long count;

  void add(String id) {
    if (count++ < MOST_NAMED) {
      ids.add(id);
    }
  }

  public long count() {
    return count;
  }

  List<String> first(int most) {
    return ids.stream().limit(most).toList();
  }

  /** Nothing if there are none. */
  public ObjectNode toJson() {
    return count == 0 ? Json.object() : Json.object("skipped_count", count, "skipped", ids);
  }

  void addAll(JsonNode json) {
    Json.strings(json.path("skipped")).forEach(this::add);
    count += json.path("skipped_count").asLong() - json.path("skipped").size();
  }
}
