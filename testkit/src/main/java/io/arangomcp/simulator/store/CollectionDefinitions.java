package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Deployment;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import java.util.ArrayList;
import java.util.List;

/** Checks the options that create or change a collection, and fills in their defaults. */
final class CollectionDefinitions {
  private static final String CHANGEABLE =
      "waitForSync cacheEnabled schema computedValues replicationFactor writeConcern";
  private static final String SHARDING =
      "numberOfShards shardKeys shardingStrategy distributeShardsLike";
  private static final String SMART = "isSmart isDisjoint smartGraphAttribute smartJoinAttribute";

  private CollectionDefinitions() {}

  static StoredCollection create(Database database, JsonNode given) {
    Json.requireKnown(
        given,
        String.join(" ", "name type isSystem keyOptions", changeable(database), SHARDING, SMART));
    String name = given.path("name").isTextual() ? given.path("name").asText() : "";
    Names.requireDataSourceName("collection", name, given.path("isSystem").asBoolean());
    boolean edge = given.path("type").asText().equals("edge") || given.path("type").asInt() == 3;
    ObjectNode settings =
        Json.object().put("waitForSync", false).put("cacheEnabled", false).put("writeConcern", 1);
    if (database.store().deployment().cluster() || given.path("isSmart").asBoolean()) {
      settings.put("numberOfShards", 1).put("replicationFactor", 1).put("shardingStrategy", "hash");
      settings.put("isSmart", false).put("isDisjoint", false).putArray("shardKeys").add("_key");
      Json.copyPresent(database.options(), settings, "replicationFactor writeConcern");
      Json.copyPresent(given, settings, SHARDING + " " + SMART);
      if (settings.path("numberOfShards").asInt() < 1) {
        throw ErrorCode.BAD_PARAMETER.withMessage("invalid number of shards");
      }
    }
    List<ObjectNode> indexes =
        new ArrayList<>(List.of(builtInIndex(0, "primary", List.of("_key"))));
    if (edge) {
      indexes.add(builtInIndex(2, "edge", List.of("_from", "_to")));
    }
    KeyGenerator keys = new KeyGenerator(given.path("keyOptions"), database.store()::nextId);
    long id = database.store().nextId();
    return apply(
        database,
        new StoredCollection(
            id,
            database.store().globallyUniqueId(id, name),
            name,
            edge,
            settings,
            keys,
            DocumentSchema.NONE,
            List.copyOf(indexes)),
        given);
  }

  static StoredCollection change(Database database, StoredCollection collection, JsonNode given) {
    Json.requireKnown(given, changeable(database));
    return apply(database, collection, given);
  }

  private static String changeable(Database database) {
    return CHANGEABLE + (database.store().deployment().isVersion4() ? "" : " minReplicationFactor");
  }

  private static StoredCollection apply(Database database, StoredCollection old, JsonNode given) {
    ObjectNode settings =
        Json.copyPresent(given, old.settings().deepCopy(), "waitForSync cacheEnabled");
    if (database.store().deployment().cluster()) {
      if (given.hasNonNull("minReplicationFactor")) {
        settings.set("writeConcern", given.get("minReplicationFactor"));
      }
      checkReplication(Json.copyPresent(given, settings, "replicationFactor writeConcern"));
    }
    if (given.has("computedValues")) {
      JsonNode computed =
          ComputedValues.normalize(
              database, given.path("computedValues"), Json.strings(settings.path("shardKeys")));
      if (computed.isEmpty()) {
        settings.remove("computedValues");
      } else {
        settings.set("computedValues", computed);
      }
    }
    DocumentSchema schema =
        given.has("schema") ? DocumentSchema.of(given.path("schema")) : old.schema();
    return new StoredCollection(
        old.id(),
        old.globallyUniqueId(),
        old.name(),
        old.edge(),
        settings,
        old.keys(),
        schema,
        old.indexes());
  }

  private static void checkReplication(ObjectNode settings) {
    JsonNode copies = settings.path("replicationFactor");
    if (copies.asInt() > Deployment.DB_SERVERS.size()) {
      throw ErrorCode.CLUSTER_INSUFFICIENT_DBSERVERS.error();
    }
    if (copies.isNumber() && settings.path("writeConcern").asInt() > copies.asInt()) {
      throw ErrorCode.BAD_PARAMETER.withMessage(
          "writeConcern must not be higher than replicationFactor");
    }
  }

  private static ObjectNode builtInIndex(int id, String type, List<String> fields) {
    ObjectNode index =
        Json.object().put("id", Integer.toString(id)).put("name", type).put("type", type);
    index.put("unique", id == 0).put("sparse", false).put("selectivityEstimate", 1);
    return index.set("fields", Json.array(fields));
  }
}
