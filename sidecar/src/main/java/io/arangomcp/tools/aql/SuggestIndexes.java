package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.Query;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Tool;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a plan's full scans and sorts, and the persistent indexes that would spare them. */
public final class SuggestIndexes {
  /** These rules change no choice of index, but rewrite expressions so that fields are hidden. */
  private static final List<String> PLAIN_PLAN =
      List.of(
          "-optimize-projections",
          "-join-index-nodes",
          "-late-document-materialization",
          "-batch-materialize-documents");

  record Arguments(
      String aqlQuery,
      @Doc("Values for @name; collections for @@name go under \"@name\".")
          @Nullable ObjectNode bindVars) {}

  public static final Tool<?> TOOL =
      Tool.named("suggest-indexes", Arguments.class)
          .purpose(
              "Name a query's full scans and sorts, and propose indexes in the form that create-index takes. Nothing is run or created.")
          .policy(Category.MAINTENANCE, Effect.READ, Risk.LOW, Reach.DATABASE, LimitClass.QUERY)
          .takes(SharedArgument.DATABASE_NAME)
          .standsFor(QueryInspection.EXPLAIN.name())
          .runs((call, arguments) -> suggest(call.database(), arguments));

  private SuggestIndexes() {}

  private static JsonNode suggest(Database database, Arguments arguments) {
    Query query =
        Query.of(arguments.aqlQuery(), arguments.bindVars())
            .option("optimizer", Json.object("rules", PLAIN_PLAN));
    List<JsonNode> nodes = database.aql().explain(query).at("/plan/nodes").valueStream().toList();
    List<CollectionLoop> loops = CollectionLoop.in(nodes);
    List<ObjectNode> scans =
        loops.stream().filter(CollectionLoop::isFullScan).map(CollectionLoop::describe).toList();
    List<ObjectNode> sorts = sorts(nodes, loops);
    List<ObjectNode> suggestions =
        loops.stream().flatMap(loop -> suggestions(database, loop)).distinct().toList();
    return Json.object(
        "query", query.text(),
        "full_scans", scans,
        "sorts", sorts,
        "suggestions", suggestions,
        "note", note(scans.isEmpty() && sorts.isEmpty(), suggestions.isEmpty()));
  }

  private static List<ObjectNode> sorts(List<JsonNode> nodes, List<CollectionLoop> loops) {
    return nodes.stream()
        .filter(node -> node.path("type").asText().equals("SortNode"))
        .map(
            sort ->
                Json.object(
                    "by",
                        sort.path("elements")
                            .valueStream()
                            .map(key -> sortKey(key, loops))
                            .toList(),
                    "node_id", sort.path("id"),
                    "estimated_rows", sort.path("estimatedNrItems")))
        .toList();
  }

  private static String sortKey(JsonNode key, List<CollectionLoop> loops) {
    JsonNode variable = key.path("inVariable");
    String name = variable.path("name").asText();
    return loops.stream()
            .flatMap(loop -> loop.spell(variable).stream())
            .findFirst()
            // The optimizer's own variables have numbers for names.
            .orElse(name.matches("[0-9]+") ? "(computed)" : name)
        + (key.path("ascending").asBoolean() ? "" : " DESC");
  }

  private static Stream<ObjectNode> suggestions(Database database, CollectionLoop loop) {
    return loop.wantedIndexes().stream()
        .filter(fields -> !exists(database, loop.collection(), fields))
        .map(
            fields ->
                Json.object(
                    "collection_name", loop.collection(),
                    "index_definition",
                        Json.object("type", "persistent", "fields", fields, "inBackground", true)));
  }

  private static boolean exists(Database database, String collection, List<String> fields) {
    return database
        .inspect(Request.get("_api", "index").parameter("collection", collection))
        .path("indexes")
        .valueStream()
        .filter(index -> Set.of("primary", "persistent").contains(index.path("type").asText()))
        .filter(index -> !index.path("sparse").asBoolean())
        .anyMatch(
            index -> Collections.indexOfSubList(Json.strings(index.path("fields")), fields) == 0);
  }

  private static String note(boolean noScanOrSort, boolean noSuggestion) {
    if (!noSuggestion) {
      return "Each suggestion is the arguments of a create-index call. An index takes space and slows writes, so check its gain with profile-aql-query.";
    }
    return noScanOrSort
        ? "The plan has no full scan and no sort."
        : "No new persistent index would help. One serves ==, IN and ranges on stored fields, and a sort in one direction, if they come before any LIMIT or COLLECT.";
  }
}
