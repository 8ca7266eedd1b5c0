package io.arangomcp.tools.collection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.arango.CollectionTypes;
import io.arangomcp.common.Json;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Resource;
import io.arangomcp.gate.tool.Tool;
import java.util.List;

/** The user's collections. */
public final class ListCollections {
  public static final Tool<?> TOOL =
      Tool.named("list-collections", Tool.NoArguments.class)
          .purpose(
              "List a database's collections and whether each holds documents or edges. describe-schema says more.")
          .reads(Category.COLLECTION, Reach.DATABASE)
          .takes(SharedArgument.DATABASE_NAME)
          .pages("collections")
          .runs((call, _) -> list(call.database()));

  public static final Resource RESOURCE =
      Resource.json(
          "arangodb://schema",
          Tool.named("database-schema-summary", Tool.NoArguments.class)
              .purpose("The default database's collections, system ones included.")
              .reads(Category.COLLECTION, Reach.DATABASE)
              .standsFor(TOOL.name())
              .runs((call, _) -> summary(call.database(), call.rowLimit())));

  private ListCollections() {}

  private static JsonNode list(Database database) {
    List<ObjectNode> collections =
        database.collections().stream()
            .filter(collection -> !collection.path("name").asText().startsWith("_"))
            .map(
                collection ->
                    Json.object(
                        "id", collection.path("id"),
                        "name", collection.path("name"),
                        "system", collection.path("isSystem"),
                        "type", type(collection)))
            .toList();
    ObjectNode data = Json.object("database_name", database.name(), "collections", collections);
    return collections.isEmpty()
        ? data.put("message", "The database has no collections of its own.")
        : data;
  }

  private static JsonNode summary(Database database, int maximum) {
    List<JsonNode> all = database.collections();
    // Every collection has been loaded since ArangoDB 3.9, and version 4 no longer says so.
    List<ObjectNode> shown =
        all.stream()
            .limit(maximum)
            .map(
                collection ->
                    Json.object(
                        "name", collection.path("name"),
                        "type", type(collection),
                        "status", "loaded",
                        "system", collection.path("isSystem")))
            .toList();
    return Json.object(
        "database",
        database.name(),
        "collections",
        shown,
        "truncated",
        all.size() > maximum,
        "maximum",
        maximum);
  }

  private static String type(JsonNode collection) {
    return collection.path("type").asInt() == CollectionTypes.EDGE ? "edge" : "document";
  }
}
