package io.arangomcp.simulator.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.QueryData;
import io.arangomcp.simulator.aql.value.Values;
import java.util.List;
import java.util.Map;

/** Which fields of which collections a View indexes, and with which analyzers. */
public record View(JsonNode properties, QueryData data) {
  /** How one attribute is indexed. {@code tracksPresence} is what EXISTS() needs. */
  record Field(List<String> analyzers, boolean tracksPresence) {
    static final Field ABSENT = new Field(List.of(), false);
  }

  public static View named(String name, QueryData data) {
    return new View(
        data.view(name).orElseThrow(() -> ErrorCode.DATA_SOURCE_NOT_FOUND.withDetail(name)), data);
  }

  /** One inverted index, as the search-alias View that holds nothing else. */
  public static View ofIndex(String collection, String index, QueryData data) {
    ObjectNode properties = Values.object().put("type", "search-alias");
    properties.putArray("indexes").addObject().put("collection", collection).put("index", index);
    return new View(properties, data);
  }

  /** Whether any collection's attribute is indexed. The path is written as in an index. */
  public boolean indexes(String path) {
    List<String> names = List.of(path.replace("[*]", "").split("\\.", -1));
    return !path.isEmpty()
        && collections().stream()
            .anyMatch(collection -> !field(collection, names).equals(Field.ABSENT));
  }

  public List<String> collections() {
    return isAlias()
        ? properties.path("indexes").findValuesAsText("collection").stream().distinct().toList()
        : properties.path("links").propertyStream().map(Map.Entry::getKey).toList();
  }

  /** A search-alias View knows each field's analyzer, so a query need not name it. */
  boolean isAlias() {
    return properties.path("type").asText().equals("search-alias");
  }

  Field field(String collection, List<String> path) {
    return isAlias()
        ? aliasedField(collection, String.join(".", path))
        : linkedField(collection, path);
  }

  /** Each level of a link inherits what it does not set from the level above. */
  private Field linkedField(String collection, List<String> path) {
    ObjectNode settings = Values.object();
    properties.path("links").path(collection).forEachEntry(settings::set);
    for (String name : path) {
      JsonNode level = Values.orNull(settings.remove("fields")).path(name);
      if (level.isMissingNode() && !settings.path("includeAllFields").asBoolean()) {
        return Field.ABSENT;
      }
      level.forEachEntry(settings::set);
    }
    if (settings.path("trackListPositions").asBoolean()) {
      throw SimulatedError.notImplemented("searching with trackListPositions");
    }
    List<String> analyzers =
        settings.has("analyzers") ? Json.strings(settings.path("analyzers")) : List.of("identity");
    return new Field(analyzers, !settings.path("storeValues").asText("none").equals("none"));
  }

  private Field aliasedField(String collection, String path) {
    for (JsonNode index : invertedIndexes(collection)) {
      String fallback = index.path("analyzer").asText("identity");
      for (JsonNode field : index.path("fields")) {
        String name = field.path("name").asText().replace("[*]", "");
        if (name.equals(path)
            || (field.path("includeAllFields").asBoolean() && path.startsWith(name + "."))) {
          return new Field(List.of(field.path("analyzer").asText(fallback)), true);
        }
      }
      if (index.path("includeAllFields").asBoolean()) {
        return new Field(List.of(fallback), true);
      }
    }
    return Field.ABSENT;
  }

  private List<JsonNode> invertedIndexes(String collection) {
    List<JsonNode> names =
        properties
            .path("indexes")
            .valueStream()
            .filter(entry -> entry.path("collection").asText().equals(collection))
            .map(entry -> entry.path("index"))
            .toList();
    return data.collection(collection).stream()
        .flatMap(found -> found.indexes().stream())
        .filter(index -> names.contains(index.path("name")))
        .toList();
  }
}
