package io.arangomcp.tools.graph;

import io.arangomcp.access.Database;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;

/** A vertex's {@code collection/key}. */
record VertexId(CollectionName collection, String key) {
  /** ArangoDB would answer a malformed id with no rows, as if the vertex had no edges. */
  static VertexId of(Database database, String argument, String id) {
    if (!id.matches("[^/]+/[^/]+")) {
      throw Failure.ofTool(
          "%s takes a vertex's _id, which is collection/key, not %s."
              .formatted(argument, Json.quote(id)));
    }
    String[] parts = id.split("/", 2);
    return new VertexId(database.rights().collection(parts[0]), parts[1]);
  }

  @Override
  public String toString() {
    return collection + "/" + key;
  }
}
