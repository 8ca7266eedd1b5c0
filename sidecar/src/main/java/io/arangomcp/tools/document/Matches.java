package io.arangomcp.tools.document;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Query;
import io.arangomcp.access.WriteScope;
import io.arangomcp.tools.DocumentFilter;
import java.util.List;

/** Finds the documents that a write by filter is to change. */
final class Matches {
  private Matches() {}

  /**
   * The {@code _key} and {@code _rev} of at most {@code most + 1} matches, so that the caller can
   * tell when there are too many. With the revision, a write fails if its document has changed
   * since.
   */
  static List<ObjectNode> find(
      WriteScope scope, String collection, DocumentFilter filter, int most) {
    Query query =
        filter
            .bind(
                Query.of(
                    "FOR doc IN @@collection "
                        + filter.clause()
                        + " LIMIT @limit RETURN {_key: doc._key, _rev: doc._rev}"))
            .bind("@collection", collection)
            .bind("limit", most + 1);
    return scope
        .database()
        .query(query, most + 1)
        .rows()
        .valueStream()
        .map(ObjectNode.class::cast)
        .toList();
  }
}
