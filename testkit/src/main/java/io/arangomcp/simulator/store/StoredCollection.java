package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Deployment;
import io.arangomcp.simulator.Json;
import java.util.List;

/**
 * A collection's definition. {@code settings} are the properties that a user can choose, and {@code
 * indexes} have bare numeric ids.
 */
public record StoredCollection(
    long id,
    String globallyUniqueId,
    String name,
    boolean edge,
    ObjectNode settings,
    KeyGenerator keys,
    DocumentSchema schema,
    List<ObjectNode> indexes) {

  public boolean isSystem() {
    return name.startsWith("_");
  }

  public boolean waitsForSync() {
    return settings.path("waitForSync").asBoolean();
  }

  /** The body of {@code GET /_api/collection/{name}}. */
  public ObjectNode summary() {
    return Json.object()
        .put("id", Long.toString(id))
        .put("name", name)
        .put("status", 3)
        .put("type", edge ? 3 : 2)
        .put("isSystem", isSystem())
        .put("globallyUniqueId", globallyUniqueId);
  }

  /** The body of {@code GET /_api/collection/{name}/properties}. */
  public ObjectNode properties(Deployment deployment) {
    ObjectNode properties = summary().putNull("computedValues").setAll(settings);
    properties
        .put("statusString", "loaded")
        .put("usesRevisionsAsDocumentIds", true)
        .put("syncByRevision", true);
    properties.put("supportsRBAC", true).put("isSmartChild", false).put("internalValidatorType", 0);
    properties.set("schema", schema.definition());
    ObjectNode keyOptions = keys.options();
    properties.set("keyOptions", keyOptions);
    if (deployment.cluster()) {
      keyOptions.remove("lastValue");
      properties.set("minReplicationFactor", settings.path("writeConcern"));
    } else {
      properties.put("objectId", Long.toString(id));
    }
    return deployment.isVersion4()
        ? properties.remove(List.of("status", "statusString", "minReplicationFactor"))
        : properties;
  }

  StoredCollection named(String newName) {
    return new StoredCollection(
        id, globallyUniqueId, newName, edge, settings, keys, schema, indexes);
  }

  StoredCollection withIndexes(List<ObjectNode> changed) {
    return new StoredCollection(id, globallyUniqueId, name, edge, settings, keys, schema, changed);
  }
}
