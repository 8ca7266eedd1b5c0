package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A database's indexes. Only unique ones hold entries; the others are definitions for the planner.
 */
public final class Indexes {
  private static final String IDENTITY =
      "type fields unique sparse deduplicate expireAfter geoJson minLength prefixFields params analyzer includeAllFields";

  private final Database database;

  Indexes(Database database) {
    this.database = database;
  }

  /** As {@code GET /_api/index} lists them. */
  public List<JsonNode> list(StoredCollection collection) {
    return collection.indexes().stream()
        .<JsonNode>map(index -> describe(collection, index))
        .toList();
  }

  public ObjectNode get(String collection, String nameOrId) {
    StoredCollection found = database.collection(collection);
    return describe(found, require(found, nameOrId));
  }

  /** Creates the index unless an equal one exists; {@code isNewlyCreated} says which. */
  public ObjectNode ensure(String collection, JsonNode given) {
    ObjectNode index = IndexDefinitions.normalize(database, given);
    synchronized (database) {
      StoredCollection old = database.collection(collection);
      for (ObjectNode existing : old.indexes()) {
        if (identity(existing).equals(identity(index))) {
          return describe(old, existing).put("isNewlyCreated", false);
        }
      }
      long id = database.store().nextId();
      String name =
          given.path("name").asText("").isEmpty()
              ? "idx_" + database.store().nextRevision()
              : given.path("name").asText();
      index.put("id", Long.toString(id)).put("name", name);
      checkFits(old, index);
      if (index.has("params") && isTrained(old, index)) {
        index.put("trainingState", "ready");
      }
      store(old, Stream.concat(old.indexes().stream(), Stream.of(index)).toList());
      return describe(old, index).put("isNewlyCreated", true);
    }
  }

  /** Returns the dropped index's full id. */
  public String drop(String collection, String nameOrId) {
    synchronized (database) {
      StoredCollection old = database.collection(collection);
      ObjectNode index = require(old, nameOrId);
      if (Set.of("primary", "edge").contains(index.path("type").asText())) {
        throw ErrorCode.FORBIDDEN.error();
      }
      store(old, old.indexes().stream().filter(other -> !other.equals(index)).toList());
      database.views().forgetIndex(old.name(), index.path("name").asText());
      return old.name() + "/" + index.path("id").asText();
    }
  }

  private void checkFits(StoredCollection collection, ObjectNode index) {
    String name = index.path("name").asText();
    if (!Names.isName(name)) {
      throw ErrorCode.ILLEGAL_NAME.withDetail("index name invalid");
    }
    for (ObjectNode existing : collection.indexes()) {
      if (existing.path("name").asText().equals(name)) {
        throw ErrorCode.DUPLICATE_NAME.withMessage("duplicate value for `name`");
      }
      if (existing.has("expireAfter") && index.has("expireAfter")) {
        throw ErrorCode.BAD_PARAMETER.withMessage("there can only be one ttl index per collection");
      }
    }
    JsonNode settings = collection.settings();
    if (index.path("unique").asBoolean()
        && settings.path("numberOfShards").asInt() > 1
        && !Json.strings(index.path("fields"))
            .containsAll(Json.strings(settings.path("shardKeys")))) {
      throw ErrorCode.CLUSTER_UNSUPPORTED.withMessage("shard key must be present in unique index");
    }
    database
        .catalog()
        .contentsOf(collection.id())
        .rows()
        .values()
        .forEach(document -> IndexedValues.check(index, document));
  }

  private void store(StoredCollection collection, List<ObjectNode> indexes) {
    List<ObjectNode> unique =
        indexes.stream().skip(1).filter(index -> index.path("unique").asBoolean()).toList();
    database.change(
        catalog ->
            catalog
                .with(collection.withIndexes(indexes))
                .with(
                    collection.id(),
                    catalog.contentsOf(collection.id()).withUniqueIndexes(unique)));
  }

  private ObjectNode describe(StoredCollection collection, ObjectNode index) {
    ObjectNode described =
        Json.shallowCopy(index).put("id", collection.name() + "/" + index.path("id").asText());
    if (index.path("estimates").asBoolean()) {
      described.put("selectivityEstimate", 1);
    }
    if (index.has("params")) {
      boolean trained = isTrained(collection, index);
      described.put("trainingState", trained ? "ready" : "unusable");
      if (!trained) {
        described.put("errorMessage", "not enough training data for vector index");
      }
    }
    return described;
  }

  /** One that was trained when it was created stays so, whatever is removed later. */
  private boolean isTrained(StoredCollection collection, ObjectNode index) {
    int needed = IndexDefinitions.trainingThreshold(index.path("params"));
    Stream<JsonNode> documents =
        database.catalog().contentsOf(collection.id()).rows().values().stream();
    return index.has("trainingState")
        || documents
                .filter(
                    document -> IndexEntries.at(document, index.at("/fields/0").asText()).isArray())
                .limit(needed)
                .count()
            == needed;
  }

  private static ObjectNode require(StoredCollection collection, String nameOrId) {
    return collection.indexes().stream()
        .filter(
            index ->
                index.path("id").asText().equals(nameOrId)
                    || index.path("name").asText().equals(nameOrId))
        .findFirst()
        .orElseThrow(ErrorCode.INDEX_NOT_FOUND::error);
  }

  private static String identity(ObjectNode index) {
    return Json.canonical(Json.copyPresent(index, Json.object(), IDENTITY));
  }
}
