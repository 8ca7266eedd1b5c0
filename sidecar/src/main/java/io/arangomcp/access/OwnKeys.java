package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;

/** Some collections make every key themselves, so a document removed from one cannot return. */
final class OwnKeys {
  private OwnKeys() {}

  /** Notes if documents that were just removed from the collection could not be put back. */
  static void afterRemoval(Database database, String collection, Changes changes) {
    if (!changes.isFirstRemovalIn(collection) || changes.irreversible().isPresent()) {
      return;
    }
    try {
      if (!takesKeys(database, collection)) {
        changes.cannotBeUndone(
            "collection %s makes its own keys, and would refuse that of a removed document"
                .formatted(Json.quote(collection)));
      }
    } catch (Failure _) {
      // The removal stands either way, and its record is kept for an undo that will most likely
      // work.
    }
  }

  /** As above, for every removal that an operation has reported, in either runtime. */
  static void afterReport(Database database, Changes changes) {
    changes.documents().stream()
        .filter(change -> change.revision() == null)
        .map(DocumentChange::collection)
        .distinct()
        .toList()
        .forEach(collection -> afterRemoval(database, collection, changes));
  }

  static boolean takesKeys(Database database, String collection) {
    Request request = Request.get("_api", "collection", collection, "properties");
    JsonNode properties = database.client().json(database.name(), request, database.deadline());
    JsonNode shardKeys = properties.path("shardKeys");
    boolean shardedByKey =
        shardKeys.isEmpty()
            || (shardKeys.size() == 1 && shardKeys.path(0).asText().matches("_key:?|:_key"));
    return shardedByKey && properties.at("/keyOptions/allowUserKeys").asBoolean(true);
  }
}
