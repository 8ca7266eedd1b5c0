package io.arangomcp.tools.graph;

import static io.arangomcp.tools.Shapes.status;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.MissingDatabase;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.gate.arguments.Signature;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Checks;
import io.arangomcp.tools.graph.NamedGraph.Edges;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists, describes, creates and drops named graphs of every kind. */
public final class GraphTools {
  private static final Signature<Edges> EDGES = Signature.of(Edges.class);

  record Named(String graphName) {}

  record Delete(
      String graphName,
      @Doc("Also drop its collections, with their documents, unless another graph uses them.")
          @Default("false")
          boolean dropCollections) {}

  record Creation(
      String graphName,
      @Doc(
              "Each is {edge_collection, from_vertex_collections: [...], to_vertex_collections: [...]}.")
          List<ObjectNode> edgeDefinitions,
      @Doc("Vertex collections without edges.") @Nullable List<String> orphanCollections,
      @Doc("With smart_field a SmartGraph; without it an EnterpriseGraph.") @Nullable Boolean smart,
      @Doc("For a SmartGraph: forbid edges between different values of smart_field.")
          @Nullable Boolean disjoint,
      @Doc("The vertex field that a SmartGraph is sharded by.") @Nullable String smartField,
      @Range(min = 1) @Nullable Integer shardCount,
      @Range(min = 1) @Nullable Integer replicationFactor,
      @Range(min = 1) @Nullable Integer writeConcern,
      @Doc("For a smart graph: vertex collections to copy to every server.")
          @Nullable List<String> satelliteCollections,
      @Doc("A SatelliteGraph, copied whole to every server.") @Nullable Boolean isSatellite) {
    boolean wantsSmart() {
      return Boolean.TRUE.equals(smart) || smartField != null;
    }

    boolean wantsDisjoint() {
      return Boolean.TRUE.equals(disjoint);
    }

    boolean wantsSatellite() {
      return Boolean.TRUE.equals(isSatellite);
    }

    List<String> satellites() {
      return requireNonNullElse(satelliteCollections, List.of());
    }

    ObjectNode options() {
      return Json.objectWithoutNulls(
          "smartGraphAttribute", smartField,
          "numberOfShards", shardCount,
          "replicationFactor", wantsSatellite() ? "satellite" : replicationFactor,
          "writeConcern", writeConcern,
          "satellites", satellites().isEmpty() ? null : satellites());
    }
  }

  public static final List<Tool<?>> ALL =
      List.of(
          Tool.named("list-graphs", Tool.NoArguments.class)
              .purpose("List the named graphs, and which collections each one's edges link.")
              .inspects(Category.GRAPH, Reach.DATABASE)
              .lists("graphs", (call, _) -> list(call.database())),
          Tool.named("get-graph-properties", Named.class)
              .purpose("Get one named graph's edge definitions and sharding.")
              .inspects(Category.GRAPH, Reach.GRAPH)
              .answers(
                  "properties",
                  (call, named) -> NamedGraph.require(call.database(), named.graphName()).shape()),
          Tool.named("create-graph", Creation.class)
              .purpose("Create a named graph, and those of its collections that do not exist yet.")
              .writes(Category.GRAPH, Risk.HIGH, Reach.DATABASE, LimitClass.CONTROL)
              .is(Trait.ADDITIVE)
              .runs((call, given) -> create(call.database(), given)),
          Tool.named("delete-graph", Delete.class)
              .purpose("Drop a named graph. Its collections stay unless drop_collections is true.")
              .administers(Category.GRAPH, Risk.CRITICAL, Reach.DATABASE)
              .confirmed(
                  Concern.lasting("it drops a graph, and with drop_collections its data too"))
              .runs((call, given) -> delete(call.database(), given)));

  private GraphTools() {}

  private static List<JsonNode> list(Database database) {
    // The contract has these two keys even where the server has no shards.
    ObjectNode unsharded = Json.object("shard_count", null, "replication_factor", null);
    return NamedGraph.all(database).stream()
        .sorted(Comparator.comparing(NamedGraph::name))
        .<JsonNode>map(graph -> unsharded.deepCopy().setAll(graph.shape()))
        .toList();
  }

  private static JsonNode delete(Database database, Delete given) {
    NamedGraph graph = NamedGraph.require(database, given.graphName());
    database.administer(
        Request.delete("_api", "gharial", graph.name())
            .parameter("dropCollections", given.dropCollections()));
    String collections =
        given.dropCollections()
            ? ", with those of its collections that no other graph uses."
            : "; its collections remain.";
    return status("Graph " + Json.quote(graph.name()) + " was dropped" + collections);
  }

  private static JsonNode create(Database database, Creation given) {
    ObjectNode body = body(given, database.rights());
    requireOneKind(given);
    String subject = "Graph " + Json.quote(given.graphName());
    if (MissingDatabase.emptyIfMissing(() -> NamedGraph.find(database, given.graphName()))
        .isPresent()) {
      return status(
          subject
              + " exists already and was left as it is; get-graph-properties shows its definition.");
    }
    if (given.wantsSmart() || given.wantsSatellite()) {
      requireEnterpriseFeatures(database);
    }
    JsonNode created =
        database.administer(Request.post("_api", "gharial").body(body)).path("graph");
    return status(subject + " was created.").set("graph_info", new NamedGraph(created).shape());
  }

  private static ObjectNode body(Creation given, Rights rights) {
    require(!given.edgeDefinitions().isEmpty(), "edge_definitions is empty");

    ObjectNode body = Json.object("name", given.graphName());
    ArrayNode definitions = body.putArray("edgeDefinitions");
    given.edgeDefinitions().forEach(edges -> definitions.add(edgeDefinition(edges, rights)));
    List<String> orphans = requireNonNullElse(given.orphanCollections(), List.of());
    body.set("orphanCollections", Json.array(orphans));
    body.put("isSmart", given.wantsSmart()).set("options", given.options());
    if (given.wantsDisjoint()) {
      // ArangoDB's reference has it at the top, and its example among the options.
      body.put("isDisjoint", true).withObjectProperty("options").put("isDisjoint", true);
    }
    return body;
  }

  private static ObjectNode edgeDefinition(ObjectNode given, Rights rights) {
    Edges edges;
    try {
      edges = EDGES.read(given, rights);
    } catch (Failure e) {
      throw Failure.ofTool("An item of edge_definitions is wrong. " + e.getMessage());
    }
    require(
        !edges.fromVertexCollections().isEmpty() && !edges.toVertexCollections().isEmpty(),
        "an edge definition needs a vertex collection at each end");
    return Json.object(
        "collection", edges.edgeCollection(),
        "from", edges.fromVertexCollections(),
        "to", edges.toVertexCollections());
  }

  /** ArangoDB ignores an option that does not fit the kind of graph, and the kind is for good. */
  private static void requireOneKind(Creation given) {
    require(
        !(given.wantsSmart() && given.wantsSatellite()),
        "a graph cannot be both smart and a satellite");
    require(
        !(Boolean.FALSE.equals(given.smart()) && given.wantsSmart()),
        "smart_field makes a SmartGraph, but smart is false");
    require(!given.wantsDisjoint() || given.smartField() != null, "disjoint needs smart_field");
    require(
        given.satellites().isEmpty() || given.wantsSmart(),
        "satellite_collections needs a smart graph");
  }

  private static void requireEnterpriseFeatures(Database database) {
    String license = database.inspect(Request.get("_api", "version")).path("license").asText();
    require(
        !license.equals("community") || database.server().version().atLeast(3, 12, 5),
        "before 3.12.5, only ArangoDB's Enterprise Edition has Smart, Enterprise and Satellite graphs");
  }

  private static void require(boolean condition, String fault) {
    Checks.require(condition, "The graph was not created: " + fault + ".");
  }
}
