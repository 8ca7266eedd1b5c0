package io.arangomcp.transport.http;

import io.arangomcp.telemetry.Metrics;
import io.arangomcp.telemetry.Telemetry;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.util.function.Supplier;

/** What Prometheus scrapes. */
public final class MetricsEndpoint implements Endpoint {
  private final String path;
  private final Telemetry telemetry;
  private final Supplier<Metrics.Load> load;

  public MetricsEndpoint(String path, Telemetry telemetry, Supplier<Metrics.Load> load) {
    this.path = path;
    this.telemetry = telemetry;
    this.load = load;
  }

  @Override
  public boolean serves(String asked) {
    return path.equals(asked);
  }

  @Override
  public boolean isPublic() {
    return true;
  }

  @Override
  public void serve(ServerRequest request, ServerResponse response) throws IOException {
    Http.requireMethod(request, "GET");
    response
        .header("Content-Type", Metrics.CONTENT_TYPE)
        .send(telemetry.metrics().orElseThrow().scrape(load.get()));
  }
}
