package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.store.Contents.Row;
import io.arangomcp.simulator.store.Contents.Write;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One collection as one transaction sees it. Documents that go in or come out are shared with the
 * store and must not be changed. A {@code revision}, where not null, must be the stored one.
 */
public final class Documents {
  static final Set<String> SYSTEM_ATTRIBUTES = Set.of("_key", "_id", "_rev", "_from", "_to");

  private final Transaction transaction;
  private final StoredCollection collection;

  Documents(Transaction transaction, StoredCollection collection) {
    this.transaction = transaction;
    this.collection = collection;
  }

  public StoredCollection collection() {
    return collection;
  }

  public int count() {
    return contents().rows().size();
  }

  public String revision() {
    return contents().revision() == 0 ? "0" : Store.revisionText(contents().revision());
  }

  /** The documents as they are now, in the order of their last write. */
  public Iterable<JsonNode> all() {
    Iterable<JsonNode> rows = contents().rows().values();
    return () -> {
      Iterator<JsonNode> stored = rows.iterator();
      return new Iterator<>() {
        @Override
        public boolean hasNext() {
          return stored.hasNext();
        }

        @Override
        public JsonNode next() {
          return underCurrentName((ObjectNode) stored.next());
        }
      };
    };
  }

  /** The edges whose {@code _from} or {@code _to} is the vertex. */
  public List<JsonNode> edges(String attribute, String vertexId) {
    return contents().edges(attribute, vertexId).stream()
        .<JsonNode>map(edge -> underCurrentName((ObjectNode) edge))
        .toList();
  }

  public Optional<ObjectNode> find(String key) {
    return Optional.ofNullable(contents().primary().get(key))
        .map(Row::document)
        .map(this::underCurrentName);
  }

  public ObjectNode get(String key, @Nullable String revision) {
    ObjectNode document = find(key).orElseThrow(ErrorCode.DOCUMENT_NOT_FOUND::error);
    if (revision != null && !revision.equals(document.path("_rev").asText())) {
      throw ErrorCode.CONFLICT.withMessage("conflict, _rev values do not match");
    }
    return document;
  }

  /**
   * When the mode {@code ignore} keeps an existing document, the change has only a {@code before}.
   */
  public Change insert(JsonNode document, WriteOptions options) {
    ObjectNode given = requireObject(document);
    if (given.has("_key") && !shardKeys().equals(List.of("_key"))) {
      throw ErrorCode.CLUSTER_MUST_NOT_SPECIFY_KEY.error();
    }
    String key = SmartKeys.keyFor(collection, given);
    return transaction.withKey(
        collection,
        key,
        () -> {
          ObjectNode existing = find(key).orElse(null);
          if (existing == null) {
            return store(key, null, given, ComputedValues.on("insert", collection), options);
          }
          return switch (options.overwriteMode()) {
            case "ignore" -> new Change(existing, null);
            case "replace" -> replace(key, null, given, options);
            case "update" -> update(key, null, given, options);
            default -> throw IndexEntries.violation(collection.indexes().getFirst(), key);
          };
        });
  }

  public Change update(
      String key, @Nullable String revision, JsonNode patch, WriteOptions options) {
    ObjectNode given = requireObject(patch);
    return transaction.withKey(
        collection,
        key,
        () -> {
          ObjectNode before = get(key, revision);
          ComputedValues computed = ComputedValues.on("update", collection);
          // ArangoDB skips an update that names and computes no attribute, and keeps the revision.
          boolean empty =
              computed.definitions().isEmpty()
                  && given
                      .propertyStream()
                      .allMatch(
                          attribute -> Set.of("_key", "_id", "_rev").contains(attribute.getKey()));
          return empty || isStale(before, given, options)
              ? new Change(before, before)
              : store(key, before, merge(before, given, options), computed, options);
        });
  }

  public Change replace(
      String key, @Nullable String revision, JsonNode document, WriteOptions options) {
    ObjectNode given = requireObject(document);
    return transaction.withKey(
        collection,
        key,
        () -> {
          ObjectNode before = get(key, revision);
          return isStale(before, given, options)
              ? new Change(before, before)
              : store(key, before, given, ComputedValues.on("replace", collection), options);
        });
  }

  public Change remove(String key, @Nullable String revision) {
    return transaction.withKey(
        collection,
        key,
        () -> {
          ObjectNode before = get(key, revision);
          transaction.apply(collection, new Write(key, nextRevision(), null));
          return new Change(before, null);
        });
  }

  public void truncate() {
    all().forEach(document -> remove(document.path("_key").asText(), null));
  }

  private Change store(
      String key,
      @Nullable ObjectNode before,
      ObjectNode body,
      ComputedValues computed,
      WriteOptions options) {
    long revision = nextRevision();
    ObjectNode given = Json.object().put("_key", key).put("_id", collection.name() + "/" + key);
    if (collection.edge()) {
      given.set("_from", vertexId(body.path("_from")));
      given.set("_to", vertexId(body.path("_to")));
    }
    given.put("_rev", Store.revisionText(revision));
    body.properties()
        .forEach(attribute -> given.putIfAbsent(attribute.getKey(), attribute.getValue()));
    ObjectNode after = computed.applyTo(given, transaction);
    if (before != null
        && shardKeys().stream().anyMatch(name -> !before.path(name).equals(after.path(name)))) {
      throw ErrorCode.CLUSTER_MUST_NOT_CHANGE_SHARDING_ATTRIBUTES.error();
    }
    if (!options.skipValidation()) {
      collection.schema().check(before, after);
    }
    collection.indexes().forEach(index -> IndexedValues.check(index, after));
    transaction.apply(collection, new Write(key, revision, after));
    return new Change(before, after);
  }

  private List<String> shardKeys() {
    JsonNode chosen = collection.settings().path("shardKeys");
    return chosen.isArray() ? Json.strings(chosen) : List.of("_key");
  }

  private static boolean isStale(ObjectNode stored, ObjectNode given, WriteOptions options) {
    String attribute = options.versionAttribute();
    return attribute != null
        && stored.path(attribute).isNumber()
        && given.path(attribute).isNumber()
        && given.path(attribute).asLong() <= stored.path(attribute).asLong();
  }

  private static ObjectNode merge(ObjectNode stored, ObjectNode patch, WriteOptions options) {
    ObjectNode merged = Json.shallowCopy(stored);
    for (Map.Entry<String, JsonNode> attribute : patch.properties()) {
      String name = attribute.getKey();
      if (attribute.getValue().isNull() && !options.keepNull()) {
        merged.remove(name);
      } else if (options.mergeObjects() && attribute.getValue() instanceof ObjectNode inner) {
        merged.set(
            name,
            merge(
                stored.path(name) instanceof ObjectNode old ? old : Json.object(), inner, options));
      } else {
        merged.set(name, attribute.getValue());
      }
    }
    return merged;
  }

  private static JsonNode vertexId(JsonNode given) {
    if (!given.isTextual() || !Names.isDocumentId(given.asText())) {
      throw ErrorCode.INVALID_EDGE_ATTRIBUTE.error();
    }
    return given;
  }

  private static ObjectNode requireObject(JsonNode document) {
    if (document instanceof ObjectNode object) {
      return object;
    }
    throw ErrorCode.DOCUMENT_TYPE_INVALID.error();
  }

  /** ArangoDB stores the collection's id in {@code _id}, so a rename shows in every document. */
  private ObjectNode underCurrentName(ObjectNode stored) {
    String id = stored.path("_id").asText();
    String name = collection.name();
    boolean current = id.startsWith(name) && id.indexOf('/') == name.length();
    return current
        ? stored
        : Json.shallowCopy(stored).put("_id", name + "/" + stored.path("_key").asText());
  }

  private long nextRevision() {
    return transaction.database().store().nextRevision();
  }

  private Contents contents() {
    return transaction.contents(collection);
  }
}
