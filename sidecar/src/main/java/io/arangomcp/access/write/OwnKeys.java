package io.arangomcp.access.write;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.channel.Channel;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;

/** Some collections make every key themselves, so a document removed from one cannot return. */
public final class OwnKeys {
  private OwnKeys() {}

  /** Notes if documents that were just removed from the collection could not be put back. */
  static void afterRemoval(Channel channel, CollectionName collection, Changes changes) {
    if (changes.isFirstRemovalIn(collection.toString())
        && changes.irreversible().isEmpty()
        && !takesKeys(channel, collection)) {
      changes.cannotBeUndone(
          "collection %s makes its own keys, and would refuse that of a removed document"
              .formatted(Json.quote(collection)));
    }
  }

  public static boolean takesKeys(Channel channel, CollectionName collection) {
    JsonNode properties = channel.json(Request.get("_api", "collection", collection, "properties"));
    JsonNode shardKeys = properties.path("shardKeys");
    boolean shardedByKey =
        shardKeys.isEmpty()
            || (shardKeys.size() == 1 && shardKeys.path(0).asText().matches("_key:?|:_key"));
    return shardedByKey && properties.at("/keyOptions/allowUserKeys").asBoolean(true);
  }
}
