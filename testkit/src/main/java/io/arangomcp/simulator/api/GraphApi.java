package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.store.Graph;
import io.arangomcp.simulator.store.Graphs;
import java.util.List;
import java.util.function.BiFunction;

/** The definitions of named graphs. */
public final class GraphApi {
  private GraphApi() {}

  public static void register(Router router) {
    router.add(
        "GET /_api/gharial",
        request ->
            Reply.ok(
                Json.object()
                    .set(
                        "graphs",
                        Json.array(
                            request.database().graphs().all().stream()
                                .map(Graph::toJson)
                                .toList()))));
    router.add(
        "GET /_api/gharial/*",
        request -> Reply.ok(Json.object().set("graph", graph(request).toJson())));
    router.add(
        "GET /_api/gharial/*/vertex",
        request ->
            Reply.ok(
                Json.object().set("collections", Json.array(graph(request).vertexCollections()))));
    router.add(
        "GET /_api/gharial/*/edge",
        request ->
            Reply.ok(
                Json.object().set("collections", Json.array(graph(request).edgeCollections()))));
    router.add("DELETE /_api/gharial/*", GraphApi::drop);
    change(router, "POST /_api/gharial", (graphs, request) -> graphs.create(request.json()));
    change(
        router,
        "POST /_api/gharial/*/vertex",
        (graphs, request) ->
            graphs.addVertices(
                request.segment(2),
                request.json().path("collection").asText(),
                request.json().path("options")));
    change(
        router,
        "DELETE /_api/gharial/*/vertex/*",
        (graphs, request) ->
            graphs.removeVertices(
                request.segment(2),
                request.segment(4),
                drops(request, List.of(request.segment(4)))));
    change(
        router,
        "POST /_api/gharial/*/edge",
        (graphs, request) ->
            graphs.addEdges(
                request.segment(2),
                Graph.Edges.of(request.json()),
                request.json().path("options")));
    change(
        router,
        "PUT /_api/gharial/*/edge/*",
        (graphs, request) ->
            graphs.replaceEdges(
                request.segment(2),
                Graph.Edges.of(request.json()),
                request.json().path("options")));
    change(
        router,
        "DELETE /_api/gharial/*/edge/*",
        (graphs, request) ->
            graphs.removeEdges(
                request.segment(2),
                request.segment(4),
                drops(request, List.of(request.segment(4)))));
  }

  static Graph graph(Request request) {
    return request.database().graphs().require(request.segment(2));
  }

  private static void change(
      Router router, String route, BiFunction<Graphs, Request, Graph> change) {
    router.add(
        route,
        request -> {
          request.requireAdministrate();
          ObjectNode graph = change.apply(request.database().graphs(), request).toJson();
          return Reply.success(
                  request.flag("waitForSync") ? 201 : 202, Json.object().set("graph", graph))
              .header("etag", graph.path("_rev").asText());
        });
  }

  private static Reply drop(Request request) {
    request.requireAdministrate();
    request
        .database()
        .graphs()
        .drop(request.segment(2), drops(request, graph(request).collections()));
    return Reply.success(202, Json.object().put("removed", true));
  }

  /** Whether the collections are to be dropped too, which the caller must then be allowed. */
  private static boolean drops(Request request, List<String> collections) {
    boolean drops = request.flag("dropCollections") || request.flag("dropCollection");
    if (drops) {
      collections.forEach(
          collection ->
              request.caller().requireAdministrate(request.database().name(), collection));
    }
    return drops;
  }
}
