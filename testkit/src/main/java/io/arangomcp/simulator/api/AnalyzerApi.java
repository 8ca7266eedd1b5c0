package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.store.Analyzers;

/** Analyzers. */
public final class AnalyzerApi {
  private AnalyzerApi() {}

  public static void register(Router router) {
    router.add(
        "GET /_api/analyzer",
        request -> Reply.result(200, Json.array(request.database().analyzers().all())));
    router.add(
        "GET /_api/analyzer/*",
        request -> Reply.ok(request.database().analyzers().require(request.segment(2))));
    router.add(
        "POST /_api/analyzer",
        request -> {
          request.requireAdministrate();
          Analyzers analyzers = request.database().analyzers();
          JsonNode body = request.json();
          return Reply.json(
              analyzers.ensure(body) ? 201 : 200, analyzers.require(body.path("name").asText()));
        });
    router.add(
        "DELETE /_api/analyzer/*",
        request -> {
          request.requireAdministrate();
          return Reply.ok(
              Json.object()
                  .put(
                      "name",
                      request
                          .database()
                          .analyzers()
                          .drop(request.segment(2), request.flag("force"))));
        });
  }
}
