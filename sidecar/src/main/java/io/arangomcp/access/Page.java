package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a result.
 *
 * @param cursor what fetches the next page; null on the last
 * @param notices whatever makes these rows differ from what the query gave, and ArangoDB's warnings
 */
public record Page(ArrayNode rows, @Nullable String cursor, List<String> notices) {
  /**
   * What holds for all pages of a result.
   *
   * @param asked the arguments that say which result it is
   */
  public record Format(int maxRows, boolean withVectors, JsonNode asked) {}

  public ObjectNode toJson() {
    ObjectNode page =
        Json.object(
            "results", rows, "count", rows.size(), "has_more", cursor != null, "cursor", cursor);
    return notices.isEmpty() ? page : page.set("notices", Json.array(notices));
  }
}
