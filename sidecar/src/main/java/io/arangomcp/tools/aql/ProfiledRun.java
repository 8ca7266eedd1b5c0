package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.CheckedQuery;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.aql.QueryResult;
import io.arangomcp.common.Json;
import io.arangomcp.tools.Shapes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One run of a read-only query, with what ArangoDB measured. */
record ProfiledRun(QueryResult result, double wallClockSeconds) {
  static final int STAGES = 1;
  static final int STAGES_AND_PLAN = 2;

  static ProfiledRun of(Database database, Query query, int level, int maxRows) {
    // An answer from the results cache would measure nothing.
    CheckedQuery profiled =
        database.aql().check(query.option("profile", level).option("cache", false));
    long start = System.nanoTime();
    QueryResult result = profiled.read(maxRows);
    return new ProfiledRun(result, (double) (System.nanoTime() - start) / 1e9);
  }

  double serverSeconds() {
    return result.extra().at("/stats/executionTime").asDouble();
  }

  /** The fields that a profile and an entry of a comparison share. */
  ObjectNode figures() {
    JsonNode statistics = result.extra().path("stats");
    JsonNode plan = result.extra().path("plan");
    Stream<ObjectNode> indexes = plan.path("nodes").valueStream().flatMap(ProfiledRun::indexes);
    return Json.object(
        "result_count", result.count(),
        "server_elapsed_seconds", serverSeconds(),
        "wall_clock_seconds", wallClockSeconds,
        "peak_memory_bytes", statistics.path("peakMemoryUsage"),
        "indexes_used", indexes.distinct().toList(),
        "optimizer_rules_applied", Json.strings(plan.path("rules")),
        "scan_statistics",
            Json.object(
                "documents_full_scanned", statistics.path("scannedFull"),
                "index_entries_scanned", statistics.path("scannedIndex"),
                "documents_filtered", statistics.path("filtered"),
                "document_lookups", statistics.path("documentLookups")));
  }

  private static Stream<ObjectNode> indexes(JsonNode node) {
    // A join has an entry for each of its collections; any other node is its own only entry.
    List<ObjectNode> used = new ArrayList<>();
    for (JsonNode entry : node.has("indexInfos") ? node.path("indexInfos") : List.of(node)) {
      Stream.of(entry.path("index"), entry.path("indexes"))
          .flatMap(holder -> holder.findParents("fields").stream())
          .filter(index -> index.has("type"))
          .forEach(index -> used.add(describe(index, entry).set("access_node", node.get("type"))));
    }
    return used.stream();
  }

  /** A traversal's plan does not say which of its edge collections an index belongs to. */
  private static ObjectNode describe(JsonNode index, JsonNode entry) {
    JsonNode edges = entry.path("edgeCollections");
    boolean isOne = edges.valueStream().distinct().count() == 1;
    return Json.object("collection", isOne ? edges.path(0) : entry.path("collection"))
        .setAll(Shapes.only(index, "name", "type", "fields"));
  }
}
