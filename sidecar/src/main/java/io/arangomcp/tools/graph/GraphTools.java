package io.arangomcp.tools.graph;

import static io.arangomcp.tools.Shapes.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.tool.Tool;
import java.util.Comparator;
import java.util.List;

/** Lists, describes and drops named graphs. */
public final class GraphTools {
  record Named(String graphName) {}

  record Delete(
      String graphName,
      @Doc("Also drop its collections, with their documents, unless another graph uses them.")
          @Default("false")
          boolean dropCollections) {}

  public static final Tool<?> LIST =
      Tool.named("list-graphs", Tool.NoArguments.class)
          .purpose("List the named graphs, and which collections each one's edges link.")
          .inspects(Category.GRAPH, Reach.DATABASE)
          .pages("graphs")
          .answers("graphs", (call, _) -> list(call.database()));

  public static final Tool<?> PROPERTIES =
      Tool.named("get-graph-properties", Named.class)
          .purpose("Get one named graph's edge definitions and sharding.")
          .inspects(Category.GRAPH, Reach.GRAPH)
          .answers(
              "properties",
              (call, named) -> NamedGraph.require(call.database(), named.graphName()).shape());

  public static final Tool<?> DELETE =
      Tool.named("delete-graph", Delete.class)
          .purpose("Drop a named graph. Its collections stay unless drop_collections is true.")
          .administers(Category.GRAPH, Risk.CRITICAL, Reach.DATABASE)
          .confirmed(Concern.lasting("it drops a graph, and with drop_collections its data too"))
          .runs((call, arguments) -> delete(call.database(), arguments));

  private GraphTools() {}

  private static List<JsonNode> list(Database database) {
    // The contract has these two keys even where the server has no shards.
    ObjectNode unsharded = Json.object("shard_count", null, "replication_factor", null);
    return NamedGraph.all(database).stream()
        .sorted(Comparator.comparing(NamedGraph::name))
        .<JsonNode>map(graph -> unsharded.deepCopy().setAll(graph.shape()))
        .toList();
  }

  private static JsonNode delete(Database database, Delete arguments) {
    NamedGraph graph = NamedGraph.require(database, arguments.graphName());
    database.administer(
        Request.delete("_api", "gharial", graph.name())
            .parameter("dropCollections", arguments.dropCollections()));
    String collections =
        arguments.dropCollections()
            ? ", with those of its collections that no other graph uses."
            : "; its collections remain.";
    return status("Graph " + Json.quote(graph.name()) + " was dropped" + collections);
  }
}
