package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;

/** Indexes. */
public final class IndexApi {
  private IndexApi() {}

  public static void register(Router router) {
    router.add("GET /_api/index", IndexApi::list);
    router.add(
        "POST /_api/index",
        request -> {
          ObjectNode index =
              request
                  .database()
                  .indexes()
                  .ensure(administered(request, request.parameter("collection")), request.json());
          return Reply.success(index.path("isNewlyCreated").asBoolean() ? 201 : 200, index);
        });
    router.add(
        "GET /_api/index/*/*",
        request ->
            Reply.ok(
                request
                    .database()
                    .indexes()
                    .get(
                        CollectionApi.readable(request, request.segment(2)).name(),
                        request.segment(3))));
    router.add(
        "DELETE /_api/index/*/*",
        request ->
            Reply.ok(
                Json.object()
                    .put(
                        "id",
                        request
                            .database()
                            .indexes()
                            .drop(administered(request, request.segment(2)), request.segment(3)))));
  }

  private static Reply list(Request request) {
    ObjectNode reply = Json.object();
    for (JsonNode index :
        request
            .database()
            .indexes()
            .list(CollectionApi.readable(request, request.parameter("collection")))) {
      if (request.flag("withStats")) {
        ((ObjectNode) index)
            .putObject("figures")
            .put("memory", 0)
            .put("cacheInUse", false)
            .put("cacheSize", 0)
            .put("cacheUsage", 0);
      }
      reply.withArrayProperty("indexes").add(index);
      reply.withObjectProperty("identifiers").set(index.path("id").asText(), index);
    }
    return Reply.ok(reply);
  }

  private static String administered(Request request, String collection) {
    return CollectionApi.administered(request, CollectionApi.readable(request, collection));
  }
}
