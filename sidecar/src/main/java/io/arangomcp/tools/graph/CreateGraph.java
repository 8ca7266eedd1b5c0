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
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates a general graph, a SmartGraph, an EnterpriseGraph or a SatelliteGraph. */
public final class CreateGraph {
  private static final Signature<Edges> EDGES = Signature.of(Edges.class);

  record Arguments(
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
  }

  public static final Tool<?> TOOL =
      Tool.named("create-graph", Arguments.class)
          .purpose("Create a named graph, and those of its collections that do not exist yet.")
          .writes(Category.GRAPH, Risk.HIGH, Reach.DATABASE, LimitClass.CONTROL)
          .is(Trait.ADDITIVE)
          .runs((call, arguments) -> create(call.database(), arguments));

  private CreateGraph() {}

  private static JsonNode create(Database database, Arguments arguments) {
    ObjectNode body = body(arguments, database.rights());
    requireOneKind(arguments);
    String subject = "Graph " + Json.quote(arguments.graphName());
    if (MissingDatabase.emptyIfMissing(() -> NamedGraph.find(database, arguments.graphName()))
        .isPresent()) {
      return status(
          subject
              + " exists already and was left as it is; get-graph-properties shows its definition.");
    }
    if (arguments.wantsSmart() || arguments.wantsSatellite()) {
      requireEnterpriseFeatures(database);
    }
    JsonNode created =
        database.administer(Request.post("_api", "gharial").body(body)).path("graph");
    return status(subject + " was created.").set("graph_info", new NamedGraph(created).shape());
  }

  private static ObjectNode body(Arguments arguments, Rights rights) {
    require(!arguments.edgeDefinitions().isEmpty(), "edge_definitions is empty");
    ObjectNode options =
        Json.objectWithoutNulls(
            "smartGraphAttribute", arguments.smartField(),
            "numberOfShards", arguments.shardCount(),
            "replicationFactor",
                arguments.wantsSatellite() ? "satellite" : arguments.replicationFactor(),
            "writeConcern", arguments.writeConcern(),
            "satellites", arguments.satellites().isEmpty() ? null : arguments.satellites());
    ObjectNode body = Json.object("name", arguments.graphName());
    ArrayNode definitions = body.putArray("edgeDefinitions");
    arguments.edgeDefinitions().forEach(edges -> definitions.add(edgeDefinition(edges, rights)));
    body.set(
        "orphanCollections",
        Json.array(requireNonNullElse(arguments.orphanCollections(), List.of())));
    body.put("isSmart", arguments.wantsSmart()).set("options", options);
    if (arguments.wantsDisjoint()) {
      // ArangoDB's reference has it at the top, and its example among the options.
      body.put("isDisjoint", true);
      options.put("isDisjoint", true);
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
  private static void requireOneKind(Arguments arguments) {
    require(
        !(arguments.wantsSmart() && arguments.wantsSatellite()),
        "a graph cannot be both smart and a satellite");
    require(
        !(Boolean.FALSE.equals(arguments.smart()) && arguments.wantsSmart()),
        "smart_field makes a SmartGraph, but smart is false");
    require(
        !arguments.wantsDisjoint() || arguments.smartField() != null, "disjoint needs smart_field");
    require(
        arguments.satellites().isEmpty() || arguments.wantsSmart(),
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
