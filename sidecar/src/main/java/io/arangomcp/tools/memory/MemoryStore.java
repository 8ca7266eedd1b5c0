package io.arangomcp.tools.memory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.MissingDatabase;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.tools.Stored;
import io.arangomcp.tools.search.Metric;
import io.arangomcp.tools.search.VectorIndex;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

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
    Set<String> present,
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

  enum Kind {
    PATTERN(PATTERNS, "idx_patterns_category", "problem_category project_type created_at"),
    ALERT(ALERTS, "idx_alerts_project", "project_id status detected_at");

    final String usualName;
    final String indexName;
    private final String indexFields;

    Kind(String usualName, String indexName, String indexFields) {
      this.usualName = usualName;
      this.indexName = indexName;
      this.indexFields = indexFields;
    }

    List<String> indexFields() {
      return List.of(indexFields.split(" ", -1));
    }
  }

  /** Empty if the collection has the usual name and is yet to be created. */
  static Optional<MemoryStore> find(Database database, Kind kind, CollectionName collection) {
    Set<String> present = collectionsOf(database);
    boolean usual = kind.usualName.contentEquals(collection);
    if (usual && !present.contains(collection.toString())) {
      return Optional.empty();
    }
    JsonNode indexes = Stored.indexes(database, collection);
    if (!usual
        && indexes
            .valueStream()
            .noneMatch(index -> Json.strings(index.path("fields")).equals(kind.indexFields()))) {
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
    if (!kind.usualName.contentEquals(collection)) {
      return open(database, kind, collection);
    }
    return MissingDatabase.emptyIfMissing(() -> find(database, kind, collection))
        .orElseGet(
            () -> {
              if (!MemoryLayout.mayBeDefinedIn(call)) {
                throw absent(database).adding("You may not create one. " + RUN_INIT);
              }
              MemoryLayout.create(database);
              return open(database, kind, collection);
            });
  }

  private static Failure absent(Database database) {
    return Failure.ofTool("Database " + Json.quote(database.name()) + " has no memory store.");
  }

  static Set<String> collectionsOf(Database database) {
    return database.collections().stream()
        .map(found -> found.path("name").asText())
        .collect(Collectors.toUnmodifiableSet());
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
    boolean patterns = kind == Kind.PATTERN;
    return Json.objectWithoutNulls(
        "documents",
        collection,
        "projects",
        part(PROJECTS),
        "fromProject",
        part(patterns ? PATTERN_FROM_PROJECT : ALERT_FROM_PROJECT),
        "relatesTo",
        patterns ? part(RELATES_TO) : null,
        "supersedes",
        patterns ? part(SUPERSEDES) : null);
  }
}
