package io.arangomcp.tools.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Shapes;
import io.arangomcp.tools.Stored;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lists and drops a collection's indexes. */
public final class Indexes {
  private static final Map<String, String> SHAPE =
      Map.ofEntries(
          Map.entry("selectivityEstimate", "selectivity"),
          Map.entry("expireAfter", "expiry_time"),
          Map.entry("minLength", "min_length"),
          Map.entry("geoJson", "geo_json"),
          Map.entry("inBackground", "in_background"),
          Map.entry("includeAllFields", "include_all_fields"),
          Map.entry("primarySort", "primary_sort"),
          Map.entry("searchField", "search_field"),
          Map.entry("trackListPositions", "track_list_positions"),
          Map.entry("fieldValueTypes", "field_value_types"),
          Map.entry("trainingState", "training_state"));
  private static final Set<String> BUILT_IN = Set.of("primary", "edge");

  record Listing(CollectionName collectionName) {}

  record Deletion(
      CollectionName collectionName, @Doc("As list-indexes gives them.") String indexIdOrName) {
    Deletion {
      indexIdOrName = collectionName.key(indexIdOrName);
    }
  }

  public static final Tool<?> LIST =
      Tool.named("list-indexes", Listing.class)
          .purpose("List a collection's indexes, with their types, fields and selectivity.")
          .reads(Category.INDEX, Reach.COLLECTION)
          .takes(SharedArgument.DATABASE_NAME)
          .pages("indexes")
          .runs(
              (call, arguments) ->
                  Json.object("indexes", list(call.database(), arguments.collectionName())));

  public static final Tool<?> DELETE =
      Tool.named("delete-index", Deletion.class)
          .purpose(
              "Drop an index. Queries that use it slow down, and a unique one stops guarding against duplicates.")
          .policy(Category.INDEX, Effect.WRITE, Risk.HIGH, Reach.COLLECTION, LimitClass.CONTROL)
          .takes(SharedArgument.DATABASE_NAME)
          .confirmed(Concern.lasting("it drops an index"))
          .runs((call, arguments) -> drop(call.database(), arguments));

  private Indexes() {}

  /** ArangoDB's description of an index, with its id as the contract has it. */
  static ObjectNode described(JsonNode index, Map<String, String> names) {
    String id = index.path("id").asText();
    return Shapes.renamed(index, names).put("id", id.substring(id.indexOf('/') + 1));
  }

  private static List<ObjectNode> list(Database database, CollectionName collection) {
    return Stored.indexes(database, collection)
        .valueStream()
        .map(index -> described(index, SHAPE))
        .toList();
  }

  private static JsonNode drop(Database database, Deletion arguments) {
    CollectionName collection = arguments.collectionName();
    String wanted = arguments.indexIdOrName();
    List<ObjectNode> indexes = list(database, collection);
    ObjectNode index =
        indexes.stream()
            .filter(
                found ->
                    found.path("id").asText().equals(wanted)
                        || found.path("name").asText().equals(wanted))
            .findFirst()
            .orElseThrow(
                () ->
                    Failure.ofTool(
                        "Collection %s has no index %s. Nothing was changed.%s"
                            .formatted(
                                Json.quote(collection),
                                Json.quote(wanted),
                                Texts.suggestion(
                                    wanted,
                                    indexes.stream()
                                        .map(found -> found.path("name").asText())
                                        .toList()))));
    String type = index.path("type").asText();
    if (BUILT_IN.contains(type)) {
      throw Failure.ofTool(
          "The " + type + " index is part of its collection and cannot be dropped.");
    }
    database.administer(Request.delete("_api", "index", collection, index.path("id").asText()));
    return Json.object(
        "status",
        "Index " + Json.quote(index.path("name").asText()) + " was dropped.",
        "success",
        true);
  }
}
