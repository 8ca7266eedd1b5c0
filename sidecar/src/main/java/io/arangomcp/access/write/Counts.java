package io.arangomcp.access.write;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How many documents some writes change.
 *
 * @param collections for each collection, or for several where ArangoDB gave one figure for all
 * @param kinds empty unless every document is known
 */
public record Counts(Map<List<String>, Long> collections, Map<DocumentChange.Kind, Long> kinds) {
  Counts plus(Counts other) {
    Map<List<String>, Long> allCollections = new LinkedHashMap<>(collections);
    other.collections.forEach((names, number) -> allCollections.merge(names, number, Long::sum));
    Map<DocumentChange.Kind, Long> allKinds = new LinkedHashMap<>(kinds);
    other.kinds.forEach((kind, number) -> allKinds.merge(kind, number, Long::sum));
    return new Counts(allCollections, allKinds);
  }

  public long total() {
    return collections.values().stream().mapToLong(Long::longValue).sum();
  }

  /**
   * {@code total}, {@code collections}, and {@code shared} for writes that cannot be told apart.
   */
  public ObjectNode byCollection() {
    ObjectNode each = Json.object();
    ObjectNode json = Json.object("total", total(), "collections", each);
    collections.forEach(
        (names, number) -> {
          if (names.size() == 1) {
            each.put(names.getFirst(), number);
          } else {
            json.withArrayProperty("shared")
                .add(Json.object("collections", names, "total", number));
          }
        });
    return json;
  }

  /** As above, with {@code inserted}, {@code updated} and {@code removed} if they are known. */
  public ObjectNode toJson() {
    ObjectNode json = byCollection();
    kinds.forEach((kind, number) -> json.put(kind.label(), number));
    return json;
  }
}
