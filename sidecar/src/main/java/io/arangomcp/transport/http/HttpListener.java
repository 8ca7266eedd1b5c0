package io.arangomcp.transport.http;

import io.arangomcp.common.Json;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Setting;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.identity.HttpRefusal;
import io.arangomcp.telemetry.RequestIds;
import io.arangomcp.telemetry.Span;
import io.arangomcp.telemetry.Telemetry;
import io.helidon.webserver.WebServer;
import io.helidon.webserver.WebServerConfig;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import io.helidon.webserver.http1.Http1Config;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The port. It gives every request its ids, checks where it came from, and hands it to its
 * endpoint.
 */
public final class HttpListener implements AutoCloseable {
  private static final Set<String> METHODS =
      Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");

  private final Telemetry telemetry;
  private final List<Endpoint> endpoints;
  private final HostCheck hostCheck;
  private final WebServer server;

  /** Starts listening. */
  public HttpListener(
      Settings settings, Setting<Integer> port, List<Endpoint> endpoints, Telemetry telemetry) {
    this(
        settings.get(ServerSettings.HOST),
        settings.get(port),
        port.name(),
        ListenerTls.of(settings),
        new HostCheck(settings),
        endpoints,
        telemetry);
  }

  /** Starts listening on a free port of 127.0.0.1. */
  public static HttpListener onLoopback(List<Endpoint> endpoints, Telemetry telemetry) {
    return new HttpListener(
        "127.0.0.1", 0, "any", Optional.empty(), HostCheck.LOOPBACK, endpoints, telemetry);
  }

  private HttpListener(
      String host,
      int port,
      String portSetting,
      Optional<ListenerTls> tls,
      HostCheck hostCheck,
      List<Endpoint> endpoints,
      Telemetry telemetry) {
    this.telemetry = telemetry;
    this.endpoints = endpoints;
    this.hostCheck = hostCheck;
    WebServerConfig.Builder builder = WebServer.builder();
    tls.map(ListenerTls::load).ifPresent(builder::tls);
    builder.shutdownHook(false).protocolsDiscoverServices(false).addProtocol(Http1Config.create());
    // Without this, each reply that is written in two parts waits 40 ms for an acknowledgement.
    builder.connectionOptions(socket -> socket.tcpNoDelay(true));
    builder.routing(routing -> routing.any(this::serve));
    try {
      server = builder.host(host).port(port).build().start();
    } catch (RuntimeException e) {
      throw cannotListen(host, port, portSetting);
    }
    if (!server.isRunning()) {
      throw cannotListen(host, port, portSetting);
    }
    tls.ifPresent(files -> files.renewOn(server));
  }

  private static SettingsException cannotListen(String host, int port, String portSetting) {
    return new SettingsException(
        "Cannot listen on %s port %d (MCP_HOST, %s): the port is taken, or the address is not this machine's."
            .formatted(Json.quote(host), port, portSetting));
  }

  public int port() {
    return server.port();
  }

  private void serve(ServerRequest request, ServerResponse response) throws IOException {
    telemetry.request(
        "http",
        Http.header(request, "X-Request-ID").orElse(null),
        Http.header(request, "traceparent").orElse(null),
        span -> {
          RequestIds ids = RequestIds.CURRENT.get();
          response.header("X-Request-ID", ids.requestId()).header("traceparent", ids.traceparent());
          String method = Http.method(request);
          span.attribute("http.request.method", METHODS.contains(method) ? method : "_OTHER");
          try {
            route(request, response, span);
          } catch (HttpRefusal refusal) {
            refusal.headers().forEach(response::header);
            Http.send(response, refusal.status(), refusal.body());
          }
          span.httpStatus(response.status().code());
          return response;
        });
  }

  private void route(ServerRequest request, ServerResponse response, Span span) throws IOException {
    String path = Http.path(request);
    Endpoint endpoint =
        endpoints.stream()
            .filter(candidate -> candidate.serves(path))
            .findFirst()
            .orElseThrow(() -> HttpRefusal.of(404, "not_found"));
    // Any other path is the caller's own text.
    span.attribute("url.path", path);
    if (!(endpoint instanceof Endpoint.ForAnyHost)) {
      hostCheck.check(request, endpoint);
    }
    endpoint.serve(request, response);
  }

  @Override
  public void close() {
    server.stop();
  }
}
