package io.arangomcp.tools.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.channel.DocumentView;
import io.arangomcp.access.channel.Listings;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Resource;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.operations.BuiltIn;
import io.arangomcp.operations.Operations;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A database's shape: an overview, or one collection in full. */
public final class DescribeSchema {
  private static final int SAMPLE_SIZE = 100;

  record Arguments(@Doc("Omit for the overview.") @Nullable String collectionName) {}

  record InDatabase(String database) {}

  private static final String NAME = "describe-schema";

  private DescribeSchema() {}

  public static Tool<?> tool(Operations operations) {
    return Tool.named(NAME, Arguments.class)
        .purpose(
            "Start here. Gives a database's collections, counts, edge links, graphs and views; with collection_name, that collection's fields, indexes, references and sample documents.")
        .reads(Category.DATABASE, Reach.DATABASE)
        .takes(SharedArgument.DATABASE_NAME)
        .is(Trait.IN_RAG, Trait.IN_COMPACT)
        .pages("collections")
        .runs(
            (call, arguments) ->
                arguments.collectionName() == null
                    ? overview(operations, call, call.database())
                    : detail(operations, call, arguments.collectionName()));
  }

  public static Resource resource(Operations operations) {
    return Resource.json(
        "arangodb://databases/{database}/schema",
        Tool.named("database-schema", InDatabase.class)
            .purpose("A database's collections, counts, edge links, graphs and views.")
            .reads(Category.DATABASE, Reach.DATABASE)
            .standsFor(NAME)
            .runs(
                (call, arguments) ->
                    overview(operations, call, call.database(arguments.database()))));
  }

  private static JsonNode overview(Operations operations, Call call, Database database) {
    List<String> names = userCollections(database);
    List<String> shown = names.stream().limit(call.rowLimit()).toList();
    JsonNode found =
        operations
            .run(
                database,
                BuiltIn.DESCRIBE_SCHEMA.script(),
                Json.object("collections", shown, "sampleSize", SAMPLE_SIZE))
            .reporting(call::meta);
    if (shown.size() < names.size()) {
      call.truncated(names.size());
    }
    return Json.object(
        "database_name", database.name(),
        "collections", found.path("collections"),
        "graphs", graphs(database, Set.copyOf(names)),
        "views", found.path("views"),
        "sample_size", SAMPLE_SIZE,
        "note",
            "Counts are exact; links come from the first %d edges of each collection. Call describe-schema with collection_name for its fields."
                .formatted(SAMPLE_SIZE));
  }

  private static JsonNode detail(Operations operations, Call call, String given) {
    Database database = call.database();
    List<String> names = userCollections(database);
    String name = Normalizer.normalize(given, Normalizer.Form.NFC);
    if (!names.contains(name)) {
      throw Failure.ofArango(
          ErrorNumbers.COLLECTION_OR_VIEW_NOT_FOUND,
          404,
          "There is no user collection %s.%s Without collection_name, this tool lists them."
              .formatted(Json.quote(name), Texts.suggestion(name, names)));
    }
    ObjectNode params =
        Json.object("collections", names, "collection", name, "sampleSize", SAMPLE_SIZE);
    ObjectNode found =
        (ObjectNode)
            operations
                .run(database, BuiltIn.DESCRIBE_SCHEMA.script(), params)
                .reporting(call::meta);
    found.path("samples").forEach(DocumentView::withoutVectors);
    ObjectNode data = Json.object("database_name", database.name()).setAll(found);
    return data.put("sample_size", SAMPLE_SIZE)
        .put(
            "note",
            "Fields and references are inferred from the first %d documents, four levels deep; others may differ."
                .formatted(found.path("sampled").asInt()));
  }

  private static List<String> userCollections(Database database) {
    return database.collections().stream()
        .map(collection -> collection.path("name").asText())
        .filter(name -> !name.startsWith("_"))
        .toList();
  }

  /** A graph that has a collection which the caller cannot list is left out. */
  private static List<ObjectNode> graphs(Database database, Set<String> listed) {
    return database
        .inspect(Request.get("_api", "gharial"))
        .path("graphs")
        .valueStream()
        .filter(graph -> listed.containsAll(Listings.collectionsOfGraph(graph)))
        .sorted(Comparator.comparing(graph -> graph.path("_key").asText()))
        .map(
            graph ->
                Json.object(
                    "name", graph.path("_key"),
                    "edge_definitions", graph.path("edgeDefinitions"),
                    "orphan_collections", graph.path("orphanCollections")))
        .toList();
  }
}
