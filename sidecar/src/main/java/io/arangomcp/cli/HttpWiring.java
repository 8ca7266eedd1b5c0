package io.arangomcp.cli;

import io.arangomcp.common.Json;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.config.TelemetrySettings;
import io.arangomcp.identity.Authenticator;
import io.arangomcp.identity.Caller;
import io.arangomcp.identity.StaticBearer;
import io.arangomcp.transport.Dispatcher;
import io.arangomcp.transport.http.Endpoint;
import io.arangomcp.transport.http.HttpListener;
import io.arangomcp.transport.http.MetricsEndpoint;
import io.arangomcp.transport.http.Probes;
import io.arangomcp.transport.http.SseEndpoint;
import io.arangomcp.transport.http.StreamableEndpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Logger;

/** Chooses how HTTP callers are authenticated, and what they are served. */
final class HttpWiring {
  private static final Logger LOG = Logger.getLogger(HttpWiring.class.getName());
  private static final Set<String> LOOPBACK = Set.of("127.0.0.1", "localhost", "::1");
  private static final int UNSAFE_AUTHENTICATION = 2;

  private HttpWiring() {}

  static HttpListener listen(Sidecar sidecar, Dispatcher dispatcher) {
    Settings settings = sidecar.settings;
    Authenticator authenticator = authenticator(sidecar);
    boolean sse = settings.get(ServerSettings.TRANSPORT) == ServerSettings.Transport.SSE;
    List<Endpoint> endpoints = new ArrayList<>();
    endpoints.add(
        sse
            ? new SseEndpoint(dispatcher, authenticator)
            : new StreamableEndpoint(dispatcher, authenticator, settings));
    endpoints.add(new Probes(sidecar::readyVersion));
    if (settings.get(TelemetrySettings.METRICS)) {
      String path = settings.get(TelemetrySettings.METRICS_PATH);
      if (endpoints.stream().anyMatch(endpoint -> endpoint.serves(path))) {
        throw new SettingsException(
            "METRICS_PATH is " + path + ", where something else is served.");
      }
      endpoints.add(new MetricsEndpoint(path, sidecar.telemetry, sidecar.admission::load));
    }
    HttpListener listener = new HttpListener(settings, endpoints, sidecar.telemetry);
    LOG.info(
        () ->
            "Listening on http://%s:%d%s"
                .formatted(
                    settings.get(ServerSettings.HOST), listener.port(), sse ? "/sse" : "/mcp"));
    return listener;
  }

  private static Authenticator authenticator(Sidecar sidecar) {
    Settings settings = sidecar.settings;
    Optional<String> token = settings.find(ServerSettings.AUTH_TOKEN);
    if (token.isPresent()) {
      return new StaticBearer(
          token.get(), new Caller(settings.get(ServerSettings.TOKEN_ACTOR), sidecar.login));
    }
    String host = settings.get(ServerSettings.HOST);
    if (!LOOPBACK.contains(host)) {
      throw new SettingsException(
          "Refusing to listen on "
              + Json.quote(host)
              + " without authentication. Set MCP_AUTH_TOKEN, or MCP_HOST=127.0.0.1.",
          UNSAFE_AUTHENTICATION);
    }
    LOG.warning(
        "HTTP has no authentication: any program on this machine can use the database. Set MCP_AUTH_TOKEN.");
    return _ -> sidecar.localCaller();
  }
}
