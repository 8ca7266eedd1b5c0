package io.arangomcp.cli;

import io.arangomcp.config.IdentitySettings;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.config.TelemetrySettings;
import io.arangomcp.identity.Authenticator;
import io.arangomcp.identity.OidcBearer;
import io.arangomcp.transport.Dispatcher;
import io.arangomcp.transport.http.Endpoint;
import io.arangomcp.transport.http.HttpListener;
import io.arangomcp.transport.http.MetricsEndpoint;
import io.arangomcp.transport.http.Probes;
import io.arangomcp.transport.http.ResourceMetadata;
import io.arangomcp.transport.http.SseEndpoint;
import io.arangomcp.transport.http.StreamableEndpoint;
import io.arangomcp.transport.http.TransactionEndpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.logging.Logger;

/** Chooses what is served over HTTP. */
final class HttpWiring {
  private static final Logger LOG = Logger.getLogger(HttpWiring.class.getName());

  private HttpWiring() {}

  static HttpListener listen(Sidecar sidecar, Dispatcher dispatcher) {
    Settings settings = sidecar.settings;
    Authenticator authenticator = Authentication.of(sidecar);
    boolean sse = settings.get(ServerSettings.TRANSPORT) == ServerSettings.Transport.SSE;
    List<Endpoint> endpoints = new ArrayList<>();
    endpoints.add(
        sse
            ? new SseEndpoint(dispatcher, authenticator)
            : new StreamableEndpoint(dispatcher, authenticator, settings));
    endpoints.add(
        new TransactionEndpoint(
            dispatcher, sidecar.gate, authenticator, sidecar.namedTransactions::has));
    endpoints.add(new Probes(sidecar::readyVersion));
    if (authenticator instanceof OidcBearer oidc) {
      endpoints.add(new ResourceMetadata(oidc.metadataPaths(), oidc.metadata()));
    }
    Optional<Endpoint> console = sidecar.console.endpoint(authenticator);
    console.ifPresent(endpoints::add);
    if (settings.get(TelemetrySettings.METRICS)) {
      String path = settings.get(TelemetrySettings.METRICS_PATH);
      if (endpoints.stream().anyMatch(endpoint -> endpoint.serves(path))) {
        throw new SettingsException(
            "METRICS_PATH is " + path + ", where something else is served.");
      }
      endpoints.add(new MetricsEndpoint(path, sidecar.telemetry, sidecar.admission::load));
    }
    HttpListener listener = new HttpListener(settings, endpoints, sidecar.telemetry);
    sidecar.console.listensOn(listener.port());
    LOG.info(
        () ->
            "Listening on %s://%s:%d%s"
                .formatted(
                    settings.find(IdentitySettings.TLS_CERTIFICATE).isPresent() ? "https" : "http",
                    settings.get(ServerSettings.HOST),
                    listener.port(),
                    sse ? "/sse" : "/mcp"));
    console.ifPresent(_ -> LOG.info("The console is at " + sidecar.console.address()));
    return listener;
  }
}
