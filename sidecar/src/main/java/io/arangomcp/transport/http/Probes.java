package io.arangomcp.transport.http;

import io.arangomcp.common.Json;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.util.Optional;
import java.util.function.Supplier;

/** Liveness and readiness. */
public final class Probes implements Endpoint {
  private final Supplier<Optional<String>> readyVersion;

  /**
   * @param readyVersion gives ArangoDB's version if calls can be served now
   */
  public Probes(Supplier<Optional<String>> readyVersion) {
    this.readyVersion = readyVersion;
  }

  @Override
  public boolean serves(String path) {
    return path.equals("/livez") || path.equals("/readyz") || path.equals("/healthz");
  }

  @Override
  public boolean isPublic() {
    return true;
  }

  @Override
  public void serve(ServerRequest request, ServerResponse response) {
    Http.requireMethod(request, "GET");
    String path = request.prologue().uriPath().rawPath();
    response.header("Cache-Control", "no-store");
    if (path.equals("/livez")) {
      Http.send(response, 200, Json.object("status", "alive"));
      return;
    }
    if (path.equals("/healthz")) {
      response
          .header("Deprecation", "@1785888000")
          .header("Link", "</readyz>; rel=\"successor-version\"");
    }
    readyVersion
        .get()
        .ifPresentOrElse(
            version ->
                Http.send(
                    response,
                    200,
                    Json.object(
                        "status",
                        "ready",
                        "checks",
                        Json.object("arangodb", "ok"),
                        "server_version",
                        version)),
            () ->
                Http.send(
                    response,
                    503,
                    Json.object(
                        "status", "not_ready", "checks", Json.object("arangodb", "unhealthy"))));
  }
}
