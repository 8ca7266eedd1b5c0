package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.store.Documents;
import java.util.List;
import java.util.stream.Stream;

/** {@code GET /_api/edges}, which ignores stream transactions. */
public final class EdgeApi {
  private EdgeApi() {}

  public static void register(Router router) {
    router.add("GET /_api/edges/*", EdgeApi::edges);
  }

  private static Reply edges(Request request) {
    Documents documents =
        request
            .database()
            .transact(request.caller(), transaction -> transaction.read(request.segment(2)));
    if (!documents.collection().edge()) {
      throw ErrorCode.COLLECTION_TYPE_INVALID.error();
    }
    List<String> ends =
        switch (request.parameter("direction")) {
          case "in", "inbound" -> List.of("_to");
          case "out", "outbound" -> List.of("_from");
          case "", "any" -> List.of("_from", "_to");
          default ->
              throw ErrorCode.HTTP_BAD_PARAMETER.withMessage(
                  "<direction> must by any, in, or out, not: " + request.parameter("direction"));
        };
    if (request.parameter("vertex").isEmpty()) {
      throw ErrorCode.DOCUMENT_HANDLE_BAD.error();
    }
    List<JsonNode> edges =
        ends.stream()
            .flatMap(end -> documents.edges(end, request.parameter("vertex")).stream())
            .distinct()
            .toList();
    ObjectNode reply = Json.object().set("edges", Json.array(edges));
    ObjectNode stats =
        reply
            .putObject("stats")
            .put("documentLookups", edges.size())
            .put("scannedIndex", edges.size())
            .put("searchParallelism", 1)
            .put("cursorsCreated", ends.size())
            .put("cacheMisses", ends.size());
    Stream.of(
            "writesExecuted",
            "writesIgnored",
            "seeks",
            "scannedFull",
            "cursorsRearmed",
            "cacheHits",
            "filtered",
            "httpRequests",
            "executionTime",
            "peakMemoryUsage",
            "intermediateCommits")
        .forEach(name -> stats.put(name, 0));
    return Reply.ok(reply);
  }
}
