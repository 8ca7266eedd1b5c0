package io.arangomcp.simulator.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Deployment;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.cluster.Shards.Shard;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Rebalancing, in ArangoDB's shapes. It evens out leaders only, and its moves finish at once. */
public record RebalanceApi(Shards shards) {
  private static final long SHARD_SIZE = 1 << 20;
  private static final int MOST_MOVES = 5000;

  public void register(Router router) {
    ClusterApi.administrative(
        router,
        "GET /_admin/cluster/rebalance",
        _ ->
            Reply.result(
                200, imbalance(shards.all()).put("pendingMoveShards", 0).put("todoMoveShards", 0)));
    ClusterApi.administrative(router, "POST|PUT /_admin/cluster/rebalance", this::plan);
    ClusterApi.administrative(
        router,
        "POST /_admin/cluster/rebalance/execute",
        request -> {
          JsonNode moves = versioned(request).path("moves");
          execute(moves);
          return Reply.success(moves.isEmpty() ? 200 : 202, Json.object());
        });
  }

  private Reply plan(Request request) {
    JsonNode options = versioned(request);
    int most = options.path("maximumNumberOfMoves").asInt(1000);
    if (most > MOST_MOVES) {
      throw ErrorCode.HTTP_BAD_PARAMETER.withMessage("at most 5000 moves allowed");
    }
    List<Shard> placement = new ArrayList<>(shards.all());
    placement.removeIf(
        shard ->
            Json.strings(options.path("databasesExcluded")).contains(shard.database().name())
                || (shard.collection().isSystem()
                    && options.path("excludeSystemCollections").asBoolean()));
    ObjectNode result = Json.object().set("imbalanceBefore", imbalance(placement));
    ArrayNode moves = result.putArray("moves");
    for (int i = 0; i < placement.size() && moves.size() < most; i++) {
      Shard shard = placement.get(i);
      String target =
          Collections.min(
              Deployment.DB_SERVERS, Comparator.comparingLong(server -> led(placement, server)));
      boolean allowed =
          shard.servers().contains(target)
              ? options.path("leaderChanges").asBoolean(true)
              : options.path("moveLeaders").asBoolean();
      if (allowed && led(placement, shard.leader()) - led(placement, target) > 1) {
        moves
            .addObject()
            .put("from", shard.leader())
            .put("to", target)
            .put("shard", shard.id())
            .put("collection", Long.toString(shard.collection().id()))
            .put("database", shard.database().name())
            .put("isLeader", true);
        placement.set(i, shard.moved(shard.leader(), target));
      }
    }
    result.set("imbalanceAfter", imbalance(placement));
    if (request.method().equals("POST")) {
      return Reply.result(200, result);
    }
    execute(moves);
    // The manual says 200; RestAdminClusterHandler.cpp answers 202.
    return Reply.result(202, result);
  }

  /** A move that makes no sense is accepted and comes to nothing, as a failed job does. */
  private void execute(JsonNode moves) {
    for (JsonNode move : moves) {
      String from = move.path("from").asText();
      String to = move.path("to").asText();
      shards.all().stream()
          .filter(
              shard ->
                  shard.id().equals(move.path("shard").asText())
                      && shard.servers().contains(from)
                      && Deployment.DB_SERVERS.contains(to))
          .forEach(shard -> shards.place(shard.moved(from, to)));
    }
  }

  private static ObjectNode imbalance(List<Shard> placement) {
    List<Long> leaders = perServer(server -> led(placement, server));
    List<Long> copies =
        perServer(
            server -> placement.stream().filter(shard -> shard.servers().contains(server)).count());
    List<Long> sizes = copies.stream().map(count -> count * SHARD_SIZE).toList();
    ObjectNode imbalance = Json.object();
    ObjectNode leader =
        imbalance
            .putObject("leader")
            .put("totalWeight", placement.size())
            .put("totalShards", placement.size())
            .put("imbalance", spread(leaders));
    leader.setAll(
        Map.of(
            "weightUsed",
            Json.array(leaders),
            "numberShards",
            Json.array(leaders),
            "targetWeight",
            Json.array(perServer(_ -> mean(leaders))),
            "leaderDupl",
            Json.array(perServer(_ -> 0))));
    ObjectNode stored =
        imbalance
            .putObject("shards")
            .put("totalUsed", sum(sizes))
            .put("totalShards", sum(copies))
            .put("imbalance", spread(sizes));
    stored.put(
        "totalShardsFromSystemCollections",
        placement.stream()
            .filter(shard -> shard.collection().isSystem())
            .mapToInt(shard -> shard.servers().size())
            .sum());
    stored.setAll(
        Map.of(
            "sizeUsed",
            Json.array(sizes),
            "numberShards",
            Json.array(copies),
            "targetSize",
            Json.array(perServer(_ -> mean(sizes)))));
    return imbalance;
  }

  private static JsonNode versioned(Request request) {
    JsonNode body = request.json();
    if (body.path("version").asInt() != 1) {
      throw ErrorCode.HTTP_BAD_PARAMETER.withMessage("unknown version provided");
    }
    return body;
  }

  private static <T> List<T> perServer(Function<String, T> figure) {
    return Deployment.DB_SERVERS.stream().map(figure).toList();
  }

  private static long led(List<Shard> placement, String server) {
    return placement.stream().filter(shard -> shard.leader().equals(server)).count();
  }

  private static long sum(List<Long> values) {
    return values.stream().mapToLong(Long::longValue).sum();
  }

  private static double mean(List<Long> values) {
    return (double) sum(values) / values.size();
  }

  private static double spread(List<Long> values) {
    return values.stream().mapToDouble(value -> Math.pow(value - mean(values), 2)).sum();
  }
}
