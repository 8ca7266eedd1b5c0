package io.arangomcp.tools;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.MissingCollection;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.util.List;

/** What tools often read about one collection. */
public final class Stored {
  private Stored() {}

  public static JsonNode document(Database database, CollectionName collection, String key) {
    JsonNode document = database.documents(collection, List.of(key)).getFirst().document();
    if (document.isMissingNode()) {
      throw Failure.ofTool(
          "Collection %s has no document with the key %s."
              .formatted(Json.quote(collection), Json.quote(key)));
    }
    return document;
  }

  public static JsonNode indexes(Database database, CollectionName collection) {
    Request request = Request.get("_api", "index").parameter("collection", collection);
    return MissingCollection.checking(database, collection, () -> database.inspect(request))
        .path("indexes");
  }

  /** Reads one of the routes below a collection, such as {@code properties}. */
  public static JsonNode about(Database database, CollectionName collection, String route) {
    return MissingCollection.checking(
        database,
        collection,
        () -> database.inspect(Request.get("_api", "collection", collection, route)));
  }
}
