package io.arangomcp.tools.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.channel.DocumentView;
import io.arangomcp.access.channel.Listings;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Resource;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.operations.BuiltIn;
import io.arangomcp.operations.Operations;
import io.arangomcp.tools.Shapes;
import io.arangomcp.tools.Stored;
import io.arangomcp.tools.graph.NamedGraph;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A database's shape: an overview, or one collection in full. */
public record DescribeSchema(Operations operations) {
  private static final int SAMPLE_SIZE = 100;

  record Arguments(@Doc("Omit for the overview.") @Nullable String collectionName) {}

  record InDatabase(String database) {}

  private static final String NAME = "describe-schema";

  public Tool<?> tool() {
    return Tool.named(NAME, Arguments.class)
        .purpose(
            "Start here. Gives a database's collections, counts, edge links, graphs and views; with collection_name, that collection's fields, indexes, references and sample documents.")
        .inspects(Category.DATABASE, Reach.DATABASE)
        .is(Trait.IN_RAG, Trait.IN_COMPACT)
        .pages("collections")
        .runs(this::describe);
  }

  public Resource resource() {
    return Resource.json(
        "arangodb://databases/{database}/schema",
        Tool.named("database-schema", InDatabase.class)
            .purpose("A database's collections, counts, edge links, graphs and views.")
            .reads(Category.DATABASE, Reach.DATABASE)
            .standsFor(NAME)
            .runs((call, given) -> overview(call, call.database(given.database()))));
  }

  private JsonNode describe(Call call, Arguments given) {
    String collection = given.collectionName();
    return collection == null ? overview(call, call.database()) : detail(call, collection);
  }

  private JsonNode run(Call call, Database database, ObjectNode params) {
    params.put("sampleSize", SAMPLE_SIZE);
    return operations.run(database, BuiltIn.DESCRIBE_SCHEMA.script(), params).reporting(call::meta);
  }

  private JsonNode overview(Call call, Database database) {
    List<String> names = Stored.collectionNames(database);
    JsonNode found = run(call, database, Json.object("collections", names));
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

  private JsonNode detail(Call call, String given) {
    Database database = call.database();
    List<String> names = Stored.collectionNames(database);
    String name = Normalizer.normalize(given, Normalizer.Form.NFC);
    if (!names.contains(name)) {
      throw Failure.ofArango(
          ErrorNumbers.COLLECTION_OR_VIEW_NOT_FOUND,
          404,
          "There is no user collection %s.%s Without collection_name, this tool lists them."
              .formatted(Json.quote(name), Texts.suggestion(name, names)));
    }
    JsonNode found = run(call, database, Json.object("collections", names, "collection", name));
    found.path("samples").forEach(DocumentView::withoutVectors);
    ObjectNode data = Json.object("database_name", database.name()).setAll((ObjectNode) found);
    return data.put("sample_size", SAMPLE_SIZE)
        .put(
            "note",
            "Fields and references are inferred from the first %d documents, four levels deep; others may differ."
                .formatted(found.path("sampled").asInt()));
  }

  /** A graph that has a collection which the caller cannot list is left out. */
  private static List<ObjectNode> graphs(Database database, Set<String> listed) {
    return NamedGraph.all(database).stream()
        .map(NamedGraph::definition)
        .filter(graph -> listed.containsAll(Listings.collectionsOfGraph(graph)))
        .sorted(Comparator.comparing(graph -> graph.path("_key").asText()))
        .map(graph -> Shapes.only(graph, "_key", "edgeDefinitions", "orphanCollections"))
        .map(
            graph ->
                Shapes.renamed(graph, Shapes.names("_key=name edgeDefinitions orphanCollections")))
        .toList();
  }
}
