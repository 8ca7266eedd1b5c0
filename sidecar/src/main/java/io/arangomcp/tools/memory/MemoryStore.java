package io.arangomcp.tools.memory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.MissingDatabase;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.tools.Shapes;
import io.arangomcp.tools.Stored;
import io.arangomcp.tools.search.Metric;
import io.arangomcp.tools.search.VectorIndex;
import java.util.List;
import java.util.Optional;

/**
 * A collection of patterns or alerts, and what else of the store its database has.
 *
 * <p>The memory tools are not confirmed and do not answer to the denial of document tools, so they
 * take no other collection: one counts if it has the usual name, or the index that marks its kind.
 *
 * @param present the database's collections; a part that is missing turns its feature off
 */
record MemoryStore(
    Database database,
    Kind kind,
    CollectionName collection,
    List<String> present,
    JsonNode indexes) {
  static final String PATTERNS = "shared_patterns";
  static final String ALERTS = "drift_alerts";
  static final String PROJECTS = "project_registry";
  static final String SEARCH_LOG = "search_log";
  static final String RELATES_TO = "pattern_relates_to";
  static final String SUPERSEDES = "pattern_supersedes";
  static final String PATTERN_FROM_PROJECT = "pattern_from_project";
  static final String ALERT_FROM_PROJECT = "alert_from_project";
  static final String VIEW = "patterns_search";
  static final String ANALYZER = "text_en";
  static final String EMBEDDING = "embedding";
  static final List<String> SEARCHED = List.of("problem_description", "solution_summary", "tags");
  static final String RUN_INIT = "An operator can run `arangodb-mcp memory init`.";

  record Kind(String usualName, String indexName, List<String> indexFields) {
    static final Kind PATTERN =
        new Kind(
            PATTERNS,
            "idx_patterns_category",
            Texts.words("problem_category project_type created_at"));
    static final Kind ALERT =
        new Kind(ALERTS, "idx_alerts_project", List.of("project_id", "status", "detected_at"));
  }

  /** Empty if the collection has the usual name and is yet to be created. */
  static Optional<MemoryStore> find(Database database, Kind kind, CollectionName collection) {
    List<String> present = Stored.collectionNames(database);
    boolean usual = kind.usualName.contentEquals(collection);
    if (usual && !present.contains(collection.toString())) {
      return Optional.empty();
    }
    JsonNode indexes = Stored.indexes(database, collection);
    List<List<String>> indexed = Shapes.each(indexes, index -> Json.strings(index.path("fields")));
    if (!usual && !indexed.contains(kind.indexFields())) {
      throw Failure.ofTool(
          "Collection %s is not a memory store, so it was not touched. Omit collection_name for %s; another counts only with an index on %s."
              .formatted(Json.quote(collection), kind.usualName, Json.array(kind.indexFields())));
    }
    return Optional.of(new MemoryStore(database, kind, collection, present, indexes));
  }

  static MemoryStore open(Database database, Kind kind, CollectionName collection) {
    return find(database, kind, collection)
        .orElseThrow(() -> absent(database).adding("The first save-pattern creates it."));
  }

  /** Creates the store if there is none, for a caller who could create its parts one by one. */
  static MemoryStore openOrCreate(Call call, Kind kind, CollectionName collection) {
    Database database = call.database();
    if (kind.usualName.contentEquals(collection)) {
      Optional<MemoryStore> found =
          MissingDatabase.emptyIfMissing(() -> find(database, kind, collection));
      if (found.isPresent()) {
        return found.get();
      }
      if (!MemoryLayout.mayBeDefinedIn(call)) {
        throw absent(database).adding("You may not create one. " + RUN_INIT);
      }
      MemoryLayout.create(database);
    }
    return open(database, kind, collection);
  }

  private static Failure absent(Database database) {
    return Failure.ofTool("Database " + Json.quote(database.name()) + " has no memory store.");
  }

  /** Whatever its metric and state, every pattern must fit it. */
  Optional<VectorIndex> vectorIndex() {
    return VectorIndex.among(indexes, EMBEDDING).stream().findFirst();
  }

  Optional<VectorIndex> searchableIndex() {
    return VectorIndex.among(indexes, EMBEDDING).stream()
        .filter(index -> index.metric() == Metric.COSINE && index.isTrained())
        .findFirst();
  }

  /** The name of a part, or null if it is missing. */
  private JsonNode part(String name) {
    return Json.of(present.contains(name) ? name : null);
  }

  /** The {@code store} of {@code operations/memory.js}. */
  ObjectNode forScript() {
    ObjectNode store = Json.object("documents", collection, "projects", part(PROJECTS));
    boolean patterns = kind.equals(Kind.PATTERN);
    store.set("fromProject", part(patterns ? PATTERN_FROM_PROJECT : ALERT_FROM_PROJECT));
    if (patterns) {
      store.setAll(Json.object("relatesTo", part(RELATES_TO), "supersedes", part(SUPERSEDES)));
    }
    return store.removeNulls();
  }
}
