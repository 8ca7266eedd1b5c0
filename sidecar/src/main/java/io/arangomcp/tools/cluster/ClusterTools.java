package io.arangomcp.tools.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Shapes;
import io.arangomcp.tools.Stored;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state of a cluster, and the two things that an operator does to it. */
public final class ClusterTools {
  record Server(@Doc("From cluster-health.") String serverId) {}

  record Rebalancing(
      @Range(min = 0) @Nullable Integer maxMoves,
      @Doc("Allow moving leaders to other servers.") @Nullable Boolean moveLeaders,
      @Doc("Allow moving followers to other servers.") @Nullable Boolean moveFollowers,
      @Doc("Allow a follower to become leader, which moves no data.")
          @Nullable Boolean leaderChanges,
      @Doc("ArangoDB's piFactor.") @Nullable Double piFactor,
      @Nullable Boolean excludeSystemCollections) {
    ObjectNode body() {
      return Json.objectWithoutNulls(
          "version", 1,
          "maximumNumberOfMoves", maxMoves,
          "moveLeaders", moveLeaders,
          "moveFollowers", moveFollowers,
          "leaderChanges", leaderChanges,
          "piFactor", piFactor,
          "excludeSystemCollections", excludeSystemCollections);
    }
  }

  record Maintenance(@OneOf({"on", "off"}) String mode) {}

  record Sharded(CollectionName collectionName) {}

  private static final Tool<?> HEALTH =
      reading("cluster-health", Tool.NoArguments.class)
          .purpose("Get the status of every server in the cluster.")
          .runs(
              (call, _) ->
                  Json.object("health", read(call, Request.get("_admin", "cluster", "health"))));

  private static final Tool<?> ROLE =
      reading("cluster-server-role", Tool.NoArguments.class)
          .purpose("Tell a single server (SINGLE) from a cluster (COORDINATOR).")
          .runs((call, _) -> Json.object("role", role(call.database())));

  private static final Tool<?> COUNT =
      reading("cluster-server-count", Tool.NoArguments.class)
          .purpose("Get the cluster's target numbers of coordinators and DB-Servers.")
          .runs(
              (call, _) ->
                  Json.object(
                      "server_count",
                      read(call, Request.get("_admin", "cluster", "numberOfServers"))));

  private static final Tool<?> ENDPOINTS =
      reading("cluster-endpoints", Tool.NoArguments.class)
          .purpose("List the addresses of the cluster's coordinators.")
          .runs(
              (call, _) ->
                  Json.object(
                      "endpoints",
                      read(call, Request.get("_api", "cluster", "endpoints"))
                          .path("endpoints")
                          .findValues("endpoint")));

  private static final Tool<?> STATISTICS =
      reading("cluster-server-statistics", Server.class)
          .purpose("Get one cluster server's CPU, memory and request figures.")
          .runs((call, arguments) -> statistics(call, arguments.serverId()));

  private static final Tool<?> IMBALANCE =
      reading("cluster-calculate-imbalance", Tool.NoArguments.class)
          .purpose("Measure how evenly the cluster's shards and leaders are spread.")
          .runs(
              (call, _) ->
                  Json.object(
                      "imbalance",
                      read(call, Request.get("_admin", "cluster", "rebalance")).path("result")));

  private static final Tool<?> SHARDS =
      Tool.named("collection-shard-distribution", Sharded.class)
          .purpose(
              "Get how a collection is sharded, and which servers hold each shard, leader first.")
          .reads(Category.CLUSTER, Reach.COLLECTION)
          .takes(SharedArgument.DATABASE_NAME)
          .runs(
              (call, arguments) ->
                  Json.object(
                      "shard_distribution", shards(call.database(), arguments.collectionName())));

  private static final Tool<?> REBALANCE =
      changing("cluster-rebalance", Rebalancing.class, Risk.HIGH)
          .purpose(
              "Plan and start shard moves that even out the cluster. The moves go on after the call; cluster-calculate-imbalance shows what is left.")
          .confirmed(Concern.lasting("it moves shards between servers"))
          .runs(
              (call, arguments) ->
                  Json.object(
                      "rebalance_result",
                      change(call, "rebalance", arguments.body()).path("result")));

  private static final Tool<?> MAINTENANCE =
      changing("cluster-toggle-maintenance", Maintenance.class, Risk.CRITICAL)
          .purpose(
              "Switch the cluster's maintenance mode. While it is on, for an hour at most, failed servers are not replaced.")
          .confirmed(Concern.lasting("it switches the cluster's automatic failover"))
          .runs(
              (call, arguments) ->
                  Json.object(
                      "maintenance",
                      change(call, "maintenance", TextNode.valueOf(arguments.mode()))));

  public static final List<Tool<?>> ALL =
      List.of(
          HEALTH, ROLE, COUNT, ENDPOINTS, STATISTICS, IMBALANCE, SHARDS, REBALANCE, MAINTENANCE);

  private ClusterTools() {}

  private static <A extends Record> Tool.Builder<A> reading(String name, Class<A> arguments) {
    return Tool.named(name, arguments)
        .reads(Category.CLUSTER, Reach.CLUSTER)
        .takes(SharedArgument.DATABASE_NAME);
  }

  private static <A extends Record> Tool.Builder<A> changing(
      String name, Class<A> arguments, Risk risk) {
    return Tool.named(name, arguments)
        .policy(Category.CLUSTER, Effect.ADMIN, risk, Reach.CLUSTER, LimitClass.CONTROL)
        .takes(SharedArgument.DATABASE_NAME);
  }

  private static String role(Database database) {
    return database.inspect(Request.get("_admin", "server", "role")).path("role").asText();
  }

  /** A single server refuses each cluster route in a different way, and none of them plainly. */
  private static Database cluster(Call call) {
    if (role(call.database()).equals("SINGLE")) {
      throw Failure.ofTool(
          "This ArangoDB is a single server, not a cluster, so this tool has nothing to work on.");
    }
    return call.database();
  }

  private static JsonNode read(Call call, Request request) {
    return Shapes.renamed(cluster(call).inspect(request), Map.of());
  }

  private static JsonNode change(Call call, String route, JsonNode body) {
    return Shapes.renamed(
        cluster(call).administer(Request.put("_admin", "cluster", route).body(body)), Map.of());
  }

  private static JsonNode statistics(Call call, String server) {
    Database database = cluster(call);
    if (database.server().version().atLeast(4, 0, 0)) {
      throw Failure.ofTool(
          "ArangoDB 4 has no server statistics. Its figures are Prometheus metrics, at /_admin/metrics?serverId=; cluster-health gives each server's status.");
    }
    JsonNode statistics =
        database.inspect(
            Request.get("_admin", "cluster", "nodeStatistics").parameter("ServerID", server));
    return Json.object("statistics", Shapes.renamed(statistics, Map.of()));
  }

  private static JsonNode shards(Database database, CollectionName collection) {
    JsonNode properties = Stored.about(database, collection, "properties");
    ObjectNode distribution =
        Json.object("collection", collection, "isSmart", properties.path("isSmart").asBoolean());
    for (String name :
        List.of(
            "numberOfShards",
            "shardKeys",
            "replicationFactor",
            "writeConcern",
            "shardingStrategy",
            "status")) {
      distribution.set(name, Json.of(properties.path(name)));
    }
    if (role(database).equals("SINGLE")) {
      return distribution;
    }
    Request request =
        Request.get("_api", "collection", collection, "shards").parameter("details", true);
    return distribution.set("shards", database.inspect(request).path("shards"));
  }
}
