package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.SimulatedError;

/**
 * The keys of a SmartGraph, which carry the sharding value: {@code value:key} for a vertex, {@code
 * from:key:to} for an edge. An EnterpriseGraph has no such attribute, and its vertices plain keys.
 */
final class SmartKeys {
  private SmartKeys() {}

  /** The key for a new document in any collection. */
  static String keyFor(StoredCollection collection, JsonNode document) {
    ObjectNode settings = collection.settings();
    if (settings.has("smartJoinAttribute")) {
      throw SimulatedError.notImplemented("writing to a collection with a smartJoinAttribute");
    }
    String key = collection.keys().keyFor(document.path("_key"));
    if (!settings.path("isSmart").asBoolean()) {
      return key;
    }
    return collection.edge()
        ? edgeKey(settings, document, key)
        : vertexKey(settings, document, key);
  }

  private static String vertexKey(JsonNode settings, JsonNode vertex, String key) {
    if (!settings.has("smartGraphAttribute")) {
      return key;
    }
    JsonNode value = vertex.path(settings.path("smartGraphAttribute").asText());
    if (!value.isTextual()) {
      throw new SimulatedError(400, 4001, "smart graph attribute not given");
    }
    if (vertex.has("_key") && !key.startsWith(value.asText() + ":")) {
      throw new SimulatedError(
          400,
          4003,
          "in smart vertex collections _key must be a string and prefixed with the value of the smart graph attribute");
    }
    return vertex.has("_key") ? key : value.asText() + ":" + key;
  }

  private static String edgeKey(JsonNode settings, JsonNode edge, String key) {
    if (edge.has("_key")) {
      throw SimulatedError.notImplemented("choosing the key of a smart edge");
    }
    String from = shardingValue(edge.path("_from").asText());
    String to = shardingValue(edge.path("_to").asText());
    if (settings.path("isDisjoint").asBoolean() && !from.equals(to)) {
      throw new SimulatedError(400, 4010, "non disjoint edge found");
    }
    return from + ":" + key + ":" + to;
  }

  private static String shardingValue(String vertexId) {
    return vertexId.substring(vertexId.indexOf('/') + 1).split(":", 2)[0];
  }
}
