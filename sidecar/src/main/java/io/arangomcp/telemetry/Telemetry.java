package io.arangomcp.telemetry;

import io.arangomcp.common.Lazy;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.TelemetrySettings;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Metrics and spans. A library is loaded only if its signal is switched on, and only when there is
 * first something to record.
 */
public final class Telemetry implements AutoCloseable {
  public static final Telemetry OFF = new Telemetry(null, null);

  private final @Nullable Supplier<Metrics> metrics;
  private final @Nullable Lazy<OtlpTracing> tracing;

  private Telemetry(@Nullable Supplier<Metrics> metrics, @Nullable Lazy<OtlpTracing> tracing) {
    this.metrics = metrics;
    this.tracing = tracing;
  }

  public static Telemetry of(Settings settings) {
    // On stdio there is no port to scrape.
    boolean scraped =
        settings.get(TelemetrySettings.METRICS)
            && settings.get(ServerSettings.TRANSPORT) != ServerSettings.Transport.STDIO;
    boolean traced = settings.get(TelemetrySettings.TRACES) == TelemetrySettings.Exporter.OTLP;
    return new Telemetry(
        scraped ? new Lazy<>(Metrics::new) : null,
        traced ? new Lazy<>(() -> new OtlpTracing(settings)) : null);
  }

  public boolean isOn() {
    return metrics != null || tracing != null;
  }

  public Optional<Metrics> metrics() {
    return metrics == null ? Optional.empty() : Optional.of(metrics.get());
  }

  /** Serves a request under its ids, which continue the caller's where those are well formed. */
  public <T, X extends Exception> T request(
      String transport,
      @Nullable String requestId,
      @Nullable String traceparent,
      Span.Work<T, X> work)
      throws X {
    RequestIds ids = RequestIds.from(requestId, traceparent);
    if (tracing == null || !ids.sampled()) {
      return ScopedValue.where(RequestIds.CURRENT, ids).call(() -> work.run(new Span(null)));
    }
    Optional<RequestIds> parent = RequestIds.parent(requestId, traceparent);
    var recording = tracing.get().start("mcp.request", Span.Kind.SERVER, ids.requestId(), parent);
    return new Span(recording).attribute("mcp.transport", transport).cover(work);
  }

  /**
   * Answers one message. On stdio it is a request of its own; on HTTP it is part of one already,
   * unless its {@code _meta} places it in another trace.
   */
  public <T, X extends Exception> T message(@Nullable String traceparent, Span.Work<T, X> work)
      throws X {
    if (!RequestIds.CURRENT.isBound()) {
      return request("stdio", null, traceparent, work);
    }
    RequestIds http = RequestIds.CURRENT.get();
    Optional<RequestIds> sent = RequestIds.parent(http.requestId(), traceparent);
    return sent.isPresent() && !sent.get().traceId().equals(http.traceId())
        ? request("http", http.requestId(), traceparent, work)
        : work.run(new Span(null));
  }

  /** Runs work as a child of the current span. Outside a request nothing is recorded. */
  public <T, X extends Exception> T span(String name, Span.Work<T, X> work) throws X {
    return start(name, Span.Kind.INTERNAL).cover(work);
  }

  /**
   * Counts, times and traces one call of another service. Within the work, {@link
   * RequestIds#current()} gives the headers to pass on.
   *
   * @param operation one of a fixed set of words, since it becomes a label
   */
  public <T, X extends Exception> T dependency(
      Dependency dependency, String operation, Span.Work<T, X> work) throws X {
    Span span =
        start(dependency.spanName(), Span.Kind.CLIENT)
            .attribute(dependency.operationAttribute(), operation);
    if (metrics == null) {
      return span.cover(work);
    }
    Metrics counting = metrics.get();
    counting.dependencyStarted(dependency, operation);
    long start = System.nanoTime();
    try {
      return span.cover(work);
    } finally {
      counting.dependencyEnded(dependency, operation, span.verdict(), since(start));
    }
  }

  /** Times an AQL query, up to its first rows. */
  public <T> T query(boolean profiled, Supplier<T> work) {
    if (metrics == null) {
      return work.get();
    }
    Span span = new Span(null);
    long start = System.nanoTime();
    try {
      return span.cover(_ -> work.get());
    } finally {
      metrics.get().query(profiled ? "profile" : "execute", span.verdict(), since(start));
    }
  }

  private Span start(String name, Span.Kind kind) {
    Optional<RequestIds> parent = RequestIds.current().filter(RequestIds::sampled);
    if (tracing == null || parent.isEmpty()) {
      return new Span(null);
    }
    return new Span(tracing.get().start(name, kind, parent.get().requestId(), parent));
  }

  private static Duration since(long startNanos) {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  /** Sends the spans that are still waiting. */
  @Override
  public void close() {
    if (tracing != null) {
      tracing.ifMade(OtlpTracing::close);
    }
  }
}
