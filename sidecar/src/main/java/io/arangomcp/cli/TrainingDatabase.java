package io.arangomcp.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.telemetry.Logs;
import io.arangomcp.telemetry.Telemetry;
import io.arangomcp.transport.http.Endpoint;
import io.arangomcp.transport.http.Http;
import io.arangomcp.transport.http.HttpListener;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Answers just enough for {@link PrepareCommand}'s calls to take their usual path. It is no
 * database, and serves no user.
 */
final class TrainingDatabase implements Endpoint {
  private static final JsonNode DOCUMENT =
      Json.object(
              "_key", "1", "_id", "documents/1", "name", "Zoë", "text", "some words ".repeat(20))
          .setAll(Json.object("figures", List.of(7, 0.5), "nested", Json.object("flag", true)));

  private TrainingDatabase() {}

  static HttpListener listen(Path emptyFolder) {
    Settings settings =
        Settings.load(Map.of("MCP_HOST", "127.0.0.1", "MCP_PORT", "0"), Map.of(), emptyFolder);
    Logs.configure(settings, System.err);
    return new HttpListener(
        settings, ServerSettings.PORT, List.of(new TrainingDatabase()), Telemetry.of(settings));
  }

  @Override
  public boolean serves(String path) {
    return true;
  }

  /** One body does for the connection check, the parse and the query. */
  @Override
  public void serve(ServerRequest request, ServerResponse response) throws IOException {
    int rows =
        Http.method(request).equals("POST") ? Http.body(request).at("/bindVars/rows").asInt() : 0;
    JsonNode stats = Json.object("scannedFull", rows, "executionTime", 0.001);
    JsonNode body =
        Json.object(
            "result", Collections.nCopies(rows, DOCUMENT),
            "hasMore", false,
            "count", rows,
            "extra", Json.object("warnings", List.of(), "stats", stats),
            "collections", List.of("documents"),
            "ast", List.of(Json.object("type", "root")));
    Http.send(response, 200, body);
  }
}
