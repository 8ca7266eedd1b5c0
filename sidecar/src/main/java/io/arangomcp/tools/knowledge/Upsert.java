package io.arangomcp.tools.knowledge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.arango.CollectionTypes;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.LimitSettings;
import io.arangomcp.gate.Call;
import io.arangomcp.operations.BuiltIn;
import io.arangomcp.operations.Operations;
import io.arangomcp.tools.Missing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * One upsert of a vertex, or of two and their edge, that concurrent ones cannot duplicate.
 *
 * <p>Where a unique index covers an element's search fields, ArangoDB refuses the loser of a race,
 * and the upsert runs again to find the winner's document. Any other collection is locked
 * exclusively for the one transaction, and to keep that short, a large one must have some index for
 * the search. A caller's own transaction has the locks that it began with, and a preview takes
 * none.
 */
final class Upsert {
  private static final Set<String> LOOKUP_INDEXES =
      Set.of("primary", "edge", "persistent", "hash", "skiplist");

  private final Operations operations;
  private final Call call;
  private final Database database;
  private final int mostScanned;
  private final boolean createsCollections;
  private final Map<String, JsonNode> indexes = new HashMap<>();
  private final List<String> created = new ArrayList<>();
  private final Set<String> unguarded = new TreeSet<>();

  Upsert(Operations operations, Call call, int mostScanned, boolean createsCollections) {
    this.operations = operations;
    this.call = call;
    this.database = call.database();
    this.mostScanned = mostScanned;
    this.createsCollections = createsCollections;
  }

  /**
   * @param elements a vertex, or two and then the edge
   * @return the {@code vertices} and the {@code edge}, each with its {@code outcome}
   */
  JsonNode run(List<Element> elements) {
    try {
      elements.forEach(this::examine);
      return write(elements);
    } catch (Failure e) {
      throw created.isEmpty()
          ? e
          : e.adding("The new collections %s stay, empty.".formatted(Json.array(created)));
    }
  }

  /** The result with what the caller should know of how it came about. */
  ObjectNode explaining(ObjectNode result) {
    if (!created.isEmpty()) {
      result.set("created_collections", Json.array(created));
    }
    if (!unguarded.isEmpty()) {
      result.set("no_unique_index", Json.array(unguarded));
      if (database.isInTransaction()) {
        result.put(
            "note",
            "Unless the transaction began with those collections as exclusive, a concurrent writer can add a duplicate.");
      }
    }
    return result;
  }

  private JsonNode write(List<Element> elements) {
    boolean locks = !database.isInTransaction() && !database.isRehearsing();
    ObjectNode params =
        Json.object(
            "vertices",
            elements.stream().limit(2).map(Element::toJson).toList(),
            "exclusive",
            locks ? unguarded : List.of());
    if (elements.getLast().isEdge()) {
      params.set("edge", elements.getLast().toJson());
    }
    for (int lostRaces = 0; ; lostRaces++) {
      try {
        return operations
            .run(database, BuiltIn.UPSERT_GRAPH.script(), params)
            .reporting(call::meta);
      } catch (Failure e) {
        // Each element can lose once. A violation that outlasts that is of some other field.
        if (e.errorNumber() != ErrorNumbers.UNIQUE_CONSTRAINT_VIOLATED
            || !locks
            || lostRaces == elements.size()) {
          throw e;
        }
      }
    }
  }

  private void examine(Element element) {
    String collection = element.collection();
    List<JsonNode> all =
        indexes.computeIfAbsent(collection, _ -> indexesOf(element)).valueStream().toList();
    boolean holdsEdges = all.stream().anyMatch(index -> index.path("type").asText().equals("edge"));
    if (holdsEdges != element.isEdge()) {
      throw Failure.ofTool(
          "%s is %s collection, so it cannot hold %s. Nothing was changed."
              .formatted(
                  Json.quote(collection),
                  holdsEdges ? "an edge" : "a document",
                  holdsEdges ? "an entity" : "a relationship"));
    }
    Set<List<String>> searched = element.searched();
    List<JsonNode> usable = all.stream().filter(index -> serves(index, searched)).toList();
    if (usable.isEmpty()) {
      requireSmall(collection);
    }
    if (usable.stream()
        .noneMatch(
            index -> index.path("unique").asBoolean() && searched.containsAll(fields(index)))) {
      unguarded.add(collection);
    }
  }

  private static boolean serves(JsonNode index, Set<List<String>> searched) {
    return LOOKUP_INDEXES.contains(index.path("type").asText())
        && searched.containsAll(
            index.path("sparse").asBoolean() ? fields(index) : fields(index).subList(0, 1));
  }

  private static List<List<String>> fields(JsonNode index) {
    return Json.strings(index.path("fields")).stream()
        .map(field -> List.of(field.split("\\.", -1)))
        .toList();
  }

  private void requireSmall(String collection) {
    long count = Missing.inspectCollection(database, collection, "count").path("count").asLong();
    if (count > mostScanned) {
      throw Failure.ofTool(
          "No index of %s covers the search fields, and it has %d documents: more than the %d (%s) that an upsert reads while other writers wait. Nothing was changed; add a unique index on those fields, or search by _key."
              .formatted(
                  Json.quote(collection), count, mostScanned, LimitSettings.SCAN_DOCUMENTS.name()));
    }
  }

  private JsonNode indexesOf(Element element) {
    String collection = element.collection();
    Request listing = Request.get("_api", "index").parameter("collection", collection);
    try {
      return database.inspect(collection, listing).path("indexes");
    } catch (Failure e) {
      if (e.errorNumber() != ErrorNumbers.COLLECTION_OR_VIEW_NOT_FOUND) {
        throw e;
      }
    }
    create(element);
    return database.inspect(collection, listing).path("indexes");
  }

  private void create(Element element) {
    String name = element.collection();
    if (!createsCollections) {
      List<String> names =
          database.collections().stream()
              .map(found -> found.path("name").asText())
              .filter(found -> !found.startsWith("_"))
              .toList();
      throw Failure.ofTool(
          "There is no collection %s.%s Nothing was changed; set create_collections to make it."
              .formatted(Json.quote(name), Texts.suggestion(name, names)));
    }
    call.refuseIfDenied("create_collections", "create-collection");
    int type = element.isEdge() ? CollectionTypes.EDGE : CollectionTypes.DOCUMENT;
    try {
      database.define(
          List.of(name),
          Request.post("_api", "collection").body(Json.object("name", name, "type", type)));
      created.add(name);
    } catch (Failure e) {
      if (e.errorNumber() != ErrorNumbers.DUPLICATE_NAME) {
        throw e;
      }
    }
  }
}
