package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.store.Graph.Edges;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A database's named graphs, kept in its {@code _graphs} collection. */
public final class Graphs {
  private static final String COLLECTION = "_graphs";

  private final Database database;

  Graphs(Database database) {
    this.database = database;
  }

  public List<Graph> all() {
    return database
        .catalog()
        .contentsOf(database.collection(COLLECTION).id())
        .rows()
        .values()
        .stream()
        .map(document -> Graph.of(document.path("_key").asText(), document, (ObjectNode) document))
        .toList();
  }

  public Graph require(String name) {
    return all().stream()
        .filter(graph -> graph.name().equals(name))
        .findFirst()
        .orElseThrow(() -> ErrorCode.GRAPH_NOT_FOUND.error(name));
  }

  /** Takes the body of {@code POST /_api/gharial}. */
  public Graph create(JsonNode given) {
    Json.requireKnown(given, "name edgeDefinitions orphanCollections isSmart isDisjoint options");
    String name = given.path("name").asText("");
    if (name.isEmpty()) {
      throw ErrorCode.GRAPH_CREATE_MISSING_NAME.error();
    }
    if (!Names.isKey(name)) {
      throw ErrorCode.DOCUMENT_KEY_BAD.error();
    }
    if (all().stream().anyMatch(graph -> graph.name().equals(name))) {
      throw ErrorCode.GRAPH_DUPLICATE.error();
    }
    Graph graph = Graph.of(name, given, sharding(given));
    return define(graph.withEdges(graph.edges()), given.path("options"));
  }

  public void drop(String name, boolean dropCollections) {
    Graph graph = require(name);
    write(documents -> documents.remove(name, null));
    if (dropCollections) {
      graph.collections().forEach(this::dropIfUnused);
    }
  }

  public Graph addVertices(String name, String collection, JsonNode options) {
    Graph graph = require(name);
    if (graph.vertexCollections().contains(collection)) {
      throw graph.orphans().contains(collection)
          ? ErrorCode.GRAPH_COLLECTION_USED_IN_ORPHANS.error()
          : ErrorCode.GRAPH_COLLECTION_USED_IN_EDGE_DEF.error();
    }
    if (database.findCollection(collection).filter(StoredCollection::edge).isPresent()) {
      throw ErrorCode.GRAPH_WRONG_COLLECTION_TYPE_VERTEX.error();
    }
    return define(
        graph.withOrphans(Stream.concat(graph.orphans().stream(), Stream.of(collection))), options);
  }

  public Graph removeVertices(String name, String collection, boolean drop) {
    Graph graph = require(name);
    if (!graph.orphans().contains(collection)) {
      throw database.findCollection(collection).isPresent()
          ? ErrorCode.GRAPH_NOT_IN_ORPHAN_COLLECTION.error()
          : ErrorCode.GRAPH_VERTEX_COL_DOES_NOT_EXIST.error();
    }
    Graph changed =
        save(
            graph.withOrphans(
                graph.orphans().stream().filter(orphan -> !orphan.equals(collection))));
    if (drop) {
      dropIfUnused(collection);
    }
    return changed;
  }

  public Graph addEdges(String name, Edges added, JsonNode options) {
    Graph graph = require(name);
    return define(
        graph.withEdges(Stream.concat(graph.edges().stream(), Stream.of(added)).toList()), options);
  }

  /** Changes the definition in every graph that has it. */
  public Graph replaceEdges(String name, Edges replacement, JsonNode options) {
    requireEdges(require(name), replacement.collection());
    for (Graph graph : all()) {
      if (graph.edgeCollections().contains(replacement.collection())) {
        Graph changed =
            graph.withEdges(
                Stream.concat(without(graph, replacement.collection()), Stream.of(replacement))
                    .toList());
        createCollections(changed, options);
        save(changed);
      }
    }
    return require(name);
  }

  public Graph removeEdges(String name, String collection, boolean drop) {
    Graph graph = require(name);
    requireEdges(graph, collection);
    Graph changed = save(graph.withEdges(without(graph, collection).toList()));
    if (drop) {
      dropIfUnused(collection);
    }
    return changed;
  }

  public Optional<Graph> using(String collection) {
    return all().stream().filter(graph -> graph.collections().contains(collection)).findFirst();
  }

  void renameCollection(String old, String newName) {
    UnaryOperator<String> rename = name -> name.equals(old) ? newName : name;
    UnaryOperator<NavigableSet<String>> renameAll =
        names -> names.stream().map(rename).collect(Collectors.toCollection(TreeSet::new));
    for (Graph graph : all()) {
      if (graph.collections().contains(old)) {
        List<Edges> edges =
            graph.edges().stream()
                .map(
                    each ->
                        new Edges(
                            rename.apply(each.collection()),
                            renameAll.apply(each.from()),
                            renameAll.apply(each.to())))
                .toList();
        save(new Graph(graph.name(), edges, renameAll.apply(graph.orphans()), graph.settings()));
      }
    }
  }

  private ObjectNode sharding(JsonNode given) {
    JsonNode options = given.path("options");
    Json.requireKnown(
        options,
        "numberOfShards replicationFactor writeConcern minReplicationFactor smartGraphAttribute isDisjoint satellites");
    boolean smart = given.path("isSmart").asBoolean();
    boolean satellite = options.path("replicationFactor").asText().equals("satellite");
    ObjectNode settings = Json.object();
    if (!smart && !satellite && !database.store().deployment().cluster()) {
      return settings;
    }
    settings
        .put("numberOfShards", 1)
        .put("replicationFactor", 1)
        .put("isSmart", smart)
        .put("isSatellite", satellite);
    Json.copyPresent(options, settings, "numberOfShards replicationFactor");
    if (!satellite) {
      settings.put("writeConcern", options.path("writeConcern").asInt(1));
      if (!database.store().deployment().isVersion4()) {
        settings.set("minReplicationFactor", settings.path("writeConcern"));
      }
    }
    if (smart) {
      Json.copyPresent(options, settings, "smartGraphAttribute")
          .put(
              "isDisjoint",
              options.path("isDisjoint").asBoolean(given.path("isDisjoint").asBoolean()));
    }
    JsonNode initial = given.at("/edgeDefinitions/0/from/0");
    return (smart || satellite) && initial.isTextual()
        ? settings.set("initial", initial)
        : settings;
  }

  private Graph define(Graph graph, JsonNode options) {
    if (graph.edgeCollections().size() < graph.edges().size()) {
      throw ErrorCode.GRAPH_COLLECTION_MULTI_USE.error();
    }
    for (Edges other : all().stream().flatMap(each -> each.edges().stream()).toList()) {
      if (graph.edgeCollections().contains(other.collection()) && !graph.edges().contains(other)) {
        throw ErrorCode.GRAPH_COLLECTION_USE_IN_MULTI_GRAPHS.withMessage(
            other.collection() + " " + ErrorCode.GRAPH_COLLECTION_USE_IN_MULTI_GRAPHS.message());
      }
    }
    createCollections(graph, options);
    return save(graph);
  }

  private void createCollections(Graph graph, JsonNode options) {
    if (graph.edgeCollections().stream()
        .flatMap(name -> database.findCollection(name).stream())
        .anyMatch(found -> !found.edge())) {
      throw ErrorCode.GRAPH_EDGE_DEFINITION_IS_DOCUMENT.error();
    }
    for (String name : graph.collections()) {
      if (database.findCollection(name).isEmpty()) {
        ObjectNode definition =
            Json.object()
                .put("name", name)
                .put("type", graph.edgeCollections().contains(name) ? 3 : 2);
        if (Json.strings(options.path("satellites")).contains(name)) {
          definition.put("replicationFactor", "satellite");
        } else {
          Json.copyPresent(
              graph.settings(),
              definition,
              "numberOfShards replicationFactor writeConcern isSmart isDisjoint smartGraphAttribute");
        }
        database.createCollection(definition);
      }
    }
  }

  private void dropIfUnused(String collection) {
    if (using(collection).isEmpty() && database.findCollection(collection).isPresent()) {
      database.dropCollection(collection);
    }
  }

  private Graph save(Graph graph) {
    write(
        documents ->
            documents.insert(graph.document(), new WriteOptions(true, true, "replace", null)));
    return require(graph.name());
  }

  private void write(Function<Documents, Change> change) {
    database.transact(
        database.store().superuser(), transaction -> change.apply(transaction.write(COLLECTION)));
  }

  private static Stream<Edges> without(Graph graph, String collection) {
    return graph.edges().stream().filter(edges -> !edges.collection().equals(collection));
  }

  private static void requireEdges(Graph graph, String collection) {
    if (!graph.edgeCollections().contains(collection)) {
      throw ErrorCode.GRAPH_EDGE_COLLECTION_NOT_USED.error();
    }
  }
}
