package io.arangomcp.tools.knowledge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Names;
import io.arangomcp.common.Json;
import io.arangomcp.operations.ExactJson;
import io.arangomcp.tools.DocumentFilter;
import io.arangomcp.tools.FieldPath;
import io.arangomcp.tools.document.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A vertex or edge to match or create. What it writes always matches its own search, so the same
 * upsert a second time finds the document of the first.
 */
final class Element {
  private static final List<String> ENDS = List.of("_from", "_to");

  private final String collection;
  private final boolean edge;
  private final String searchArgument;
  private final ObjectNode search;
  private final ObjectNode data;
  private final ObjectNode document;

  private Element(
      String collection,
      boolean edge,
      String searchArgument,
      @Nullable ObjectNode search,
      String dataArgument,
      @Nullable ObjectNode data) {
    this.collection = Names.userCollection(collection);
    this.edge = edge;
    this.searchArgument = searchArgument;
    this.search = checked(searchArgument, search);
    this.data = checked(dataArgument, data);
    this.document = this.data.deepCopy();
    this.search.forEachEntry((field, value) -> include(field, value, dataArgument));
  }

  static Element vertex(
      String collection, String searchArgument, ObjectNode search, @Nullable ObjectNode data) {
    Element vertex = new Element(collection, false, searchArgument, search, "document_data", data);
    if (vertex.search.isEmpty()) {
      throw Keys.refusal(searchArgument, "is empty; give the fields that identify the entity");
    }
    return vertex;
  }

  static Element edge(String collection, @Nullable ObjectNode search, @Nullable ObjectNode data) {
    return new Element(collection, true, "edge_search_fields", search, "edge_data", data);
  }

  private ObjectNode checked(String argument, @Nullable ObjectNode given) {
    if (given == null) {
      return Json.object();
    }
    if (given.has("_rev")) {
      throw Keys.refusal(argument, "has a _rev, which changes with every write; leave it out");
    }
    if (edge && ENDS.stream().anyMatch(given::has)) {
      throw Keys.refusal(argument, "has _from or _to, which come from the two entities");
    }
    return Keys.optional(collection, argument, given);
  }

  private void include(String field, JsonNode value, String dataArgument) {
    if (!value.isValueNode() || value.isNull()) {
      throw Keys.refusal(
          searchArgument,
          "has no text, number or boolean for %s; write a nested field as \"a.b\""
              .formatted(Json.quote(field)));
    }
    List<String> names = FieldPath.parse(field).names();
    JsonNode holder = document;
    for (String name : names.subList(0, names.size() - 1)) {
      if (holder instanceof ObjectNode object) {
        object.putIfAbsent(name, Json.object());
        holder = object.path(name);
      }
    }
    if (!(holder instanceof ObjectNode object)
        || (object.has(names.getLast()) && !object.path(names.getLast()).equals(value))) {
      throw Keys.refusal(
          searchArgument,
          "has a value for %s that its other fields or %s contradict, so the same call would not find the document again"
              .formatted(Json.quote(field), dataArgument));
    }
    object.set(names.getLast(), value);
  }

  String collection() {
    return collection;
  }

  boolean isEdge() {
    return edge;
  }

  /** The fields that it is found by, as an index would name them. */
  Set<List<String>> searched() {
    List<String> fields = new ArrayList<>(edge ? ENDS : List.of());
    search.fieldNames().forEachRemaining(fields::add);
    return Set.copyOf(fields.stream().map(field -> FieldPath.parse(field).names()).toList());
  }

  /** As {@code upsert-graph.js} takes it. */
  ObjectNode toJson() {
    return Json.object(
        "argument", searchArgument,
        "collection", collection,
        "search", DocumentFilter.forOperation(search),
        "document", ExactJson.text(document),
        "patch", ExactJson.text(data.deepCopy().without("_key")));
  }
}
