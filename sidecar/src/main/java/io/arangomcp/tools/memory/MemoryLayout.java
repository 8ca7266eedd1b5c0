package io.arangomcp.tools.memory;

import static io.arangomcp.tools.Checks.unless;
import static io.arangomcp.tools.memory.MemoryStore.ALERTS;
import static io.arangomcp.tools.memory.MemoryStore.ALERT_FROM_PROJECT;
import static io.arangomcp.tools.memory.MemoryStore.PATTERNS;
import static io.arangomcp.tools.memory.MemoryStore.PATTERN_FROM_PROJECT;
import static io.arangomcp.tools.memory.MemoryStore.PROJECTS;
import static io.arangomcp.tools.memory.MemoryStore.RELATES_TO;
import static io.arangomcp.tools.memory.MemoryStore.SEARCH_LOG;
import static io.arangomcp.tools.memory.MemoryStore.SUPERSEDES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.Right;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.tools.Stored;
import io.arangomcp.tools.search.VectorIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates the parts of a store that are missing. Any number of callers may do so at once. */
final class MemoryLayout {
  private static final int GRAPH_EXISTS = 1925;
  private static final int ONE_LIST_BELOW = 1000;
  private static final List<String> EDGES =
      List.of(RELATES_TO, SUPERSEDES, PATTERN_FROM_PROJECT, ALERT_FROM_PROJECT);

  private final Database database;
  private final List<String> created = new ArrayList<>();

  private MemoryLayout(Database database) {
    this.database = database;
  }

  static boolean mayBeDefinedIn(Call call) {
    return call.database().rights().has(Right.SCHEMA)
        && Stream.of("create-collection", "create-index")
            .allMatch(tool -> call.exposure().allows(call.caller(), tool));
  }

  /** Gives the parts that it made. */
  static List<String> create(Database database) {
    MemoryLayout layout = new MemoryLayout(database);
    layout.collections();
    for (MemoryStore.Kind kind : List.of(MemoryStore.Kind.PATTERN, MemoryStore.Kind.ALERT)) {
      layout.index(kind.usualName(), kind.indexName(), kind.indexFields());
    }
    layout.index(SEARCH_LOG, "idx_search_log_project", List.of("project_id", "created_at"));
    layout.view();
    layout.graph();
    return layout.created;
  }

  /** Patterns and alerts come last: whoever finds one of them saves at once, with its edges. */
  private void collections() {
    List<String> present =
        unless(() -> Stored.collectionNames(database), ErrorNumbers.DATABASE_NOT_FOUND)
            .orElse(List.of());
    Stream.concat(EDGES.stream(), Stream.of(PROJECTS, SEARCH_LOG, ALERTS, PATTERNS))
        .filter(name -> !present.contains(name))
        .map(name -> Json.object("name", name, "type", EDGES.contains(name) ? 3 : 2))
        .forEach(definition -> define("collection", definition));
  }

  private void index(String collection, String name, List<String> fields) {
    ObjectNode definition = Json.object("name", name, "type", "persistent", "fields", fields);
    if (ensureIndex(database, collection, definition).path("isNewlyCreated").asBoolean()) {
      created.add("index " + name);
    }
  }

  private void view() {
    ObjectNode fields = Json.object();
    MemoryStore.SEARCHED.forEach(
        field -> fields.set(field, Json.object("analyzers", List.of(MemoryStore.ANALYZER))));
    ObjectNode links = Json.object(PATTERNS, Json.object("fields", fields));
    define("view", Json.object("name", MemoryStore.VIEW, "type", "arangosearch", "links", links));
  }

  private void graph() {
    ArrayNode relations = Json.array();
    for (String edges : List.of(RELATES_TO, SUPERSEDES, PATTERN_FROM_PROJECT)) {
      String to = edges.equals(PATTERN_FROM_PROJECT) ? PROJECTS : PATTERNS;
      relations.add(Json.object("collection", edges, "from", List.of(PATTERNS), "to", List.of(to)));
    }
    define("graph", Json.object("name", "memory_graph", "edgeDefinitions", relations));
  }

  private void define(String kind, ObjectNode definition) {
    Request request =
        Request.post("_api", kind.equals("graph") ? "gharial" : kind).body(definition);
    unless(() -> database.administer(request), ErrorNumbers.DUPLICATE_NAME, GRAPH_EXISTS)
        .ifPresent(_ -> created.add(kind + " " + definition.path("name").asText()));
  }

  /**
   * Indexes the vectors of these many patterns, each of which must have one.
   *
   * @return why it could not, if ArangoDB refused
   */
  static Optional<String> createVectorIndex(
      Database database, String collection, int dimension, long patterns) {
    long lists = patterns < ONE_LIST_BELOW ? 1 : (long) (15 * Math.sqrt((double) patterns));
    ObjectNode params = Json.object("metric", "cosine", "dimension", dimension, "nLists", lists);
    ObjectNode definition =
        Json.object(
                "name", "emb_cos_idx", "type", "vector", "fields", List.of(MemoryStore.EMBEDDING))
            .set("params", params.put("defaultNProbe", Math.max(1, lists / 8)));
    try {
      JsonNode index = ensureIndex(database, collection, definition);
      return new VectorIndex(index).isTrained()
          ? Optional.empty()
          : Optional.of(index.path("errorMessage").asText("it is still being trained"));
    } catch (Failure e) {
      if (e.code() != FailureCode.ARANGO) {
        throw e;
      }
      return Optional.of(e.getMessage());
    }
  }

  private static JsonNode ensureIndex(Database database, String collection, ObjectNode definition) {
    return database.administer(
        Request.post("_api", "index").parameter("collection", collection).body(definition));
  }
}
