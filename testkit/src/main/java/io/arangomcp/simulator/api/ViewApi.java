package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.auth.Grant;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.store.Views;

/** Views of both kinds. Using one takes read access to all its collections. */
public final class ViewApi {
  private ViewApi() {}

  public static void register(Router router) {
    router.add(
        "GET /_api/view",
        request ->
            Reply.result(
                200,
                Json.array(
                    request.database().views().all().stream()
                        .filter(view -> isReadable(request, view))
                        .map(ViewApi::summary)
                        .toList())));
    router.add(
        "POST /_api/view",
        request -> {
          request.requireAdministrate();
          return Reply.json(
              201, request.database().views().create(readable(request, request.json())));
        });
    router.add("GET /_api/view/*", request -> Reply.ok(summary(view(request))));
    router.add("GET /_api/view/*/properties", request -> Reply.ok(view(request)));
    router.add(
        "PUT|PATCH /_api/view/*/properties",
        request ->
            Reply.json(
                200,
                request
                    .database()
                    .views()
                    .change(
                        administered(request),
                        readable(request, request.json()),
                        request.method().equals("PATCH"))));
    router.add(
        "PUT /_api/view/*/rename",
        request -> {
          if (request.deployment().cluster()) {
            throw ErrorCode.CLUSTER_UNSUPPORTED.error();
          }
          return Reply.json(
              200,
              request
                  .database()
                  .views()
                  .rename(administered(request), request.json().path("name").asText()));
        });
    router.add(
        "DELETE /_api/view/*",
        request -> {
          request.database().views().drop(administered(request));
          return Reply.result(200, BooleanNode.TRUE);
        });
  }

  private static String administered(Request request) {
    request.requireAdministrate();
    return view(request).path("name").asText();
  }

  private static ObjectNode view(Request request) {
    return readable(request, request.database().views().require(request.segment(2)));
  }

  private static <T extends JsonNode> T readable(Request request, T view) {
    if (!isReadable(request, view)) {
      throw ErrorCode.FORBIDDEN.error();
    }
    return view;
  }

  private static boolean isReadable(Request request, JsonNode view) {
    return Views.collectionsOf(view).stream()
        .allMatch(
            collection ->
                request.caller().level(request.database().name(), collection) != Grant.NONE);
  }

  private static ObjectNode summary(ObjectNode view) {
    return Json.copyPresent(view, Json.object(), "id globallyUniqueId name type");
  }
}
