package io.arangomcp.tools.collection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.arango.CollectionTypes;
import io.arangomcp.tools.Shapes;
import java.util.List;
import java.util.Map;

/** A collection's properties under the contract's names. */
final class CollectionShape {

  private static final Map<String, String> PROPERTIES =
      Map.ofEntries(
          Map.entry("isSystem", "system"),
          Map.entry("isSmart", "smart"),
          Map.entry("waitForSync", "sync"),
          Map.entry("statusString", "status_string"),
          Map.entry("globallyUniqueId", "global_id"),
          Map.entry("objectId", "object_id"),
          Map.entry("cacheEnabled", "cache"),
          Map.entry("replicationFactor", "replication_factor"),
          Map.entry("minReplicationFactor", "min_replication_factor"),
          Map.entry("writeConcern", "write_concern"),
          Map.entry("numberOfShards", "shard_count"),
          Map.entry("shardKeys", "shard_fields"),
          Map.entry("distributeShardsLike", "shard_like"),
          Map.entry("shardingStrategy", "sharding_strategy"),
          Map.entry("smartJoinAttribute", "smart_join_attribute"),
          Map.entry("syncByRevision", "sync_by_revision"),
          Map.entry("usesRevisionsAsDocumentIds", "rev_as_id"),
          Map.entry("isDisjoint", "disjoint"),
          Map.entry("isSmartChild", "smart_child"),
          Map.entry("internalValidatorType", "internal_validator_type"));
  private static final Map<String, String> KEY_OPTIONS =
      Map.of(
          "type", "key_generator",
          "increment", "key_increment",
          "offset", "key_offset",
          "allowUserKeys", "user_keys",
          "lastValue", "key_last_value");

  private CollectionShape() {}

  static ObjectNode of(JsonNode properties) {
    ObjectNode shape =
        Shapes.renamed(properties, PROPERTIES)
            .put("edge", properties.path("type").asInt() == CollectionTypes.EDGE);
    shape.remove(List.of("keyOptions", "count", "figures"));
    return shape.set("key_options", Shapes.renamed(properties.path("keyOptions"), KEY_OPTIONS));
  }
}
