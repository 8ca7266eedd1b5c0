package io.arangomcp.tools.collection;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.common.Json;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Shapes;
import io.arangomcp.tools.Stored;
import java.util.Map;

/** One collection's settings and size. */
public final class GetCollectionProperties {
  private static final Map<String, String> FIGURES =
      Map.of(
          "documentsSize", "documents_size",
          "cacheInUse", "cache_in_use",
          "cacheSize", "cache_size",
          "cacheUsage", "cache_usage");

  record Arguments(CollectionName collectionName) {}

  public static final Tool<?> TOOL =
      Tool.named("get-collection-properties", Arguments.class)
          .purpose(
              "Get a collection's document count, size, key options, sharding and validation schema.")
          .reads(Category.COLLECTION, Reach.COLLECTION)
          .takes(SharedArgument.DATABASE_NAME)
          .runs((call, arguments) -> read(call.database(), arguments.collectionName()));

  private GetCollectionProperties() {}

  private static JsonNode read(Database database, CollectionName collection) {
    // The reply with the figures has the properties and the count as well.
    JsonNode reply = Stored.about(database, collection, "figures");
    return Json.object(
        "database_name", database.name(),
        "collection_name", collection,
        "properties", CollectionShape.of(reply),
        "document_count", reply.path("count"),
        "statistics", Shapes.renamed(reply.path("figures"), FIGURES),
        "revision_id", Stored.about(database, collection, "revision").path("revision"));
  }
}
