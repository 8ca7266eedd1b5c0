package io.arangomcp.tools.graph;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Tool;
import java.util.Comparator;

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
          .reads(Category.GRAPH, Reach.DATABASE)
          .takes(SharedArgument.DATABASE_NAME)
          .pages("graphs")
          .runs((call, _) -> list(call.database()));

  public static final Tool<?> PROPERTIES =
      Tool.named("get-graph-properties", Named.class)
          .purpose("Get one named graph's edge definitions and sharding.")
          .reads(Category.GRAPH, Reach.GRAPH)
          .takes(SharedArgument.DATABASE_NAME)
          .runs(
              (call, named) ->
                  Json.object(
                      "properties",
                      NamedGraph.require(call.database(), named.graphName()).shape()));

  public static final Tool<?> DELETE =
      Tool.named("delete-graph", Delete.class)
          .purpose("Drop a named graph. Its collections stay unless drop_collections is true.")
          .policy(Category.GRAPH, Effect.ADMIN, Risk.CRITICAL, Reach.DATABASE, LimitClass.CONTROL)
          .takes(SharedArgument.DATABASE_NAME)
          .confirmed(Concern.lasting("it drops a graph, and with drop_collections its data too"))
          .runs((call, arguments) -> delete(call.database(), arguments));

  private GraphTools() {}

  private static JsonNode list(Database database) {
    return Json.object(
        "graphs",
        database
            .inspect(Request.get("_api", "gharial"))
            .path("graphs")
            .valueStream()
            .map(NamedGraph::new)
            .sorted(Comparator.comparing(NamedGraph::name))
            // The contract has these two keys even where the server has no shards.
            .map(
                graph ->
                    Json.object("shard_count", null, "replication_factor", null)
                        .<ObjectNode>setAll(graph.shape()))
            .toList());
  }

  private static JsonNode delete(Database database, Delete arguments) {
    NamedGraph graph = NamedGraph.require(database, arguments.graphName());
    database.administer(
        Request.delete("_api", "gharial", graph.name())
            .parameter("dropCollections", arguments.dropCollections()));
    return Json.object(
        "status",
        "Graph %s was dropped%s."
            .formatted(
                Json.quote(graph.name()),
                arguments.dropCollections()
                    ? ", with those of its collections that no other graph uses"
                    : "; its collections remain"));
  }
}
