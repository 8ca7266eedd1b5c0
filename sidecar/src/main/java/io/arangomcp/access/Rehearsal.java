package io.arangomcp.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a call would have written. Give one to {@link Database#rehearsing}, and every scope on that
 * database counts its writes here and then aborts.
 *
 * <p>An abort does not return generated keys, and until it comes, the documents are locked against
 * other writers. A scope does not see what an earlier one wrote.
 */
public final class Rehearsal {
  private final Map<List<String>, Long> writes = new LinkedHashMap<>();

  /**
   * ArangoDB gives one figure for a query, so one that writes several collections names them all.
   */
  void count(Collection<String> collections, long documents) {
    if (documents > 0) {
      writes.merge(collections.stream().sorted().toList(), documents, Long::sum);
    }
  }

  /** A document that is written twice counts twice. */
  public long total() {
    return writes.values().stream().mapToLong(Long::longValue).sum();
  }

  /**
   * {@code total}, and the count for each of the {@code collections}. Writes that cannot be told
   * apart stand under {@code shared}, if there are any.
   */
  public ObjectNode toJson() {
    ObjectNode each = Json.object();
    ObjectNode json = Json.object("total", total(), "collections", each);
    writes.forEach(
        (collections, documents) -> {
          if (collections.size() == 1) {
            each.put(collections.getFirst(), documents);
          } else {
            json.withArrayProperty("shared")
                .add(Json.object("collections", collections, "total", documents));
          }
        });
    return json;
  }
}
