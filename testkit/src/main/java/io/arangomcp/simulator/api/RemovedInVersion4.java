package io.arangomcp.simulator.api;

import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Router;
import java.util.List;

/** The routes that version 4 no longer has. Registered first, they hide the real ones. */
public final class RemovedInVersion4 {
  private static final List<String> UNKNOWN =
      List.of(
          "/_api/foxx/**",
          "/_api/aqlfunction/**",
          "/_api/tasks/**",
          "/_api/simple/**",
          "/_admin/statistics",
          "/_admin/statistics-description",
          "/_admin/cluster/statistics",
          "/_admin/cluster/nodeStatistics",
          "/_admin/echo",
          "/_admin/job/**",
          "/_admin/version",
          "/_admin/routing/reload",
          "/_api/endpoint",
          "/_api/upload",
          "/_admin/metrics/v2",
          "/_admin/aardvark/**",
          "/_admin/log");
  private static final String NOT_GET = "POST|PUT|PATCH|DELETE|HEAD ";

  private RemovedInVersion4() {}

  public static void register(Router router) {
    UNKNOWN.forEach(path -> router.add("* " + path, Router::unknownPath));
    router.add("POST /_api/transaction", Router::unknownPath);
    router.add("PUT /_api/collection/*/load", Router::unknownPath);
    router.add("PUT /_api/collection/*/unload", Router::unknownPath);
    for (String route :
        List.of(
            "PUT /_api/cursor/**",
            NOT_GET + "/_api/version",
            NOT_GET + "/_admin/time",
            NOT_GET + "/_admin/status")) {
      router.add(route, _ -> Reply.error(ErrorCode.HTTP_METHOD_NOT_ALLOWED.error()));
    }
  }
}
