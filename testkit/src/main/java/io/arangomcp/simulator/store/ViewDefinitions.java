package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the properties of a view, and fills in their defaults. */
final class ViewDefinitions {
  private static final String CHANGEABLE =
      "cleanupIntervalStep commitIntervalMsec consolidationIntervalMsec consolidationPolicy";
  static final String TUNING = CHANGEABLE + " writebufferActive writebufferIdle writebufferSizeMax";
  private static final String FIXED =
      TUNING + " optimizeTopK primarySortCompression primarySortCache primaryKeyCache";
  private static final String LINK =
      "analyzers fields includeAllFields storeValues trackListPositions nested cache";

  private ViewDefinitions() {}

  static ObjectNode defaultTuning() {
    return Json.object(
        """
        {"cleanupIntervalStep": 2, "commitIntervalMsec": 1000, "consolidationIntervalMsec": 5000,
         "consolidationPolicy": {"type": "tier", "segmentsBytesMax": 8589934592,
                                 "maxSkewThreshold": 0.4, "minDeletionRatio": 0.5},
         "writebufferActive": 0, "writebufferIdle": 64, "writebufferSizeMax": 33554432}
        """);
  }

  static ObjectNode create(Database database, JsonNode given) {
    long id = database.store().nextId();
    ObjectNode view =
        Json.copyPresent(given, Json.object(), "name type")
            .put("id", Long.toString(id))
            .put(
                "globallyUniqueId",
                database.store().globallyUniqueId(id, given.path("name").asText()));
    switch (given.path("type").asText()) {
      case "search-alias" -> view.putArray("indexes");
      case "arangosearch" -> {
        view.setAll(defaultTuning());
        view.put("primarySortCompression", "lz4").putArray("optimizeTopK");
        view.set("primarySort", sortFields(given.path("primarySort")));
        view.set("storedValues", storedValues(given.path("storedValues")));
        Json.copyPresent(given, view, FIXED).putObject("links");
      }
      default -> throw ErrorCode.BAD_PARAMETER.withMessage("invalid view type");
    }
    return change(database, view, given, true);
  }

  /** A change that is not partial first resets all that can be changed. */
  static ObjectNode change(Database database, ObjectNode old, JsonNode given, boolean partial) {
    Json.requireKnown(
        given, "name type id globallyUniqueId links indexes primarySort storedValues " + FIXED);
    ObjectNode view = old.deepCopy();
    if (view.has("indexes")) {
      changeIndexes(database, view, given.path("indexes"), partial);
      return view;
    }
    if (!partial) {
      Json.copyPresent(defaultTuning(), view, CHANGEABLE).putObject("links");
    }
    ObjectNode links = Json.copyPresent(given, view, CHANGEABLE).withObjectProperty("links");
    for (Map.Entry<String, JsonNode> link : given.path("links").properties()) {
      String collection = database.collection(link.getKey()).name();
      if (link.getValue().isNull()) {
        links.remove(collection);
      } else {
        links.set(collection, link(database, link.getValue()));
      }
    }
    return view;
  }

  static ArrayNode sortFields(JsonNode given) {
    return Json.array(
        given
            .valueStream()
            .map(
                field ->
                    Json.copyPresent(field, Json.object(), "field")
                        .put(
                            "asc",
                            field
                                .path("asc")
                                .asBoolean(
                                    !field.path("direction").asText().equalsIgnoreCase("desc"))))
            .toList());
  }

  static ArrayNode storedValues(JsonNode given) {
    return Json.array(
        given
            .valueStream()
            .map(
                column -> {
                  ObjectNode stored = Json.object().put("compression", "lz4");
                  stored.set(
                      "fields",
                      Json.array(Json.strings(column.isObject() ? column.path("fields") : column)));
                  return Json.copyPresent(column, stored, "compression cache");
                })
            .toList());
  }

  private static ObjectNode link(Database database, JsonNode given) {
    Json.requireKnown(given, LINK + " inBackground");
    ObjectNode link =
        Json.object(
            """
        {"analyzers": ["identity"], "fields": {}, "includeAllFields": false, "storeValues": "none",
         "trackListPositions": false}
        """);
    Json.copyPresent(given, link, LINK);
    Analyzers.namedIn(link).forEach(database.analyzers()::features);
    return link;
  }

  private static void changeIndexes(
      Database database, ObjectNode view, JsonNode changes, boolean partial) {
    Set<JsonNode> indexes =
        new LinkedHashSet<>(partial ? view.path("indexes").valueStream().toList() : List.of());
    for (JsonNode change : changes) {
      StoredCollection collection =
          database
              .findCollection(change.path("collection").asText())
              .orElseThrow(() -> ErrorCode.BAD_PARAMETER.withMessage("Cannot find collection"));
      ObjectNode index =
          collection.indexes().stream()
              .filter(
                  candidate ->
                      candidate.path("type").asText().equals("inverted")
                          && candidate.path("name").equals(change.path("index")))
              .findFirst()
              .orElseThrow(() -> ErrorCode.BAD_PARAMETER.withMessage("Cannot find index"));
      ObjectNode entry =
          Json.object().put("collection", collection.name()).set("index", index.path("name"));
      if (change.path("operation").asText().equals("del")) {
        indexes.remove(entry);
      } else {
        indexes.add(entry);
      }
    }
    view.set("indexes", Json.array(indexes));
  }
}
