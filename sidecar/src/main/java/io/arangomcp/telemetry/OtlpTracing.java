package io.arangomcp.telemetry;

import io.arangomcp.common.Product;
import io.arangomcp.config.Settings;
import io.arangomcp.config.TelemetrySettings;
import io.arangomcp.telemetry.Span.Kind;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Spans, sent to a collector in batches. A collector that is slow or absent loses spans and never
 * holds up a call.
 */
final class OtlpTracing implements AutoCloseable {
  private static final Duration SEND_EVERY = Duration.ofSeconds(1);
  private static final Duration LAST_BATCH_TIME = Duration.ofSeconds(3);

  private final SdkTracerProvider provider;
  private final Tracer tracer;

  OtlpTracing(Settings settings) {
    Map<String, String> headers = settings.find(TelemetrySettings.TRACES_HEADERS).orElse(Map.of());
    OtlpHttpSpanExporter exporter =
        OtlpHttpSpanExporter.builder()
            .setEndpoint(settings.get(TelemetrySettings.TRACES_ENDPOINT).toString())
            .setTimeout(settings.get(TelemetrySettings.TRACES_TIMEOUT))
            .setHeaders(() -> headers)
            .build();
    String name = settings.get(TelemetrySettings.SERVICE_NAME);
    String version = settings.find(TelemetrySettings.SERVICE_VERSION).orElse(Product.VERSION);
    var service = Resource.builder().put("service.name", name).put("service.version", version);
    var batches = BatchSpanProcessor.builder(exporter).setScheduleDelay(SEND_EVERY).build();
    provider =
        SdkTracerProvider.builder().addResource(service.build()).addSpanProcessor(batches).build();
    tracer = provider.get(Product.NAME, Product.VERSION);
  }

  /** A span that has started. */
  record Recording(Span span, RequestIds ids) {

    void end(Verdict verdict) {
      span.setAttribute("mcp.outcome", verdict.label());
      if (verdict == Verdict.ERROR) {
        span.setStatus(StatusCode.ERROR);
      }
      span.end();
    }
  }

  Recording start(String name, Kind kind, String requestId, Optional<RequestIds> parent) {
    Span span =
        tracer
            .spanBuilder(name)
            .setSpanKind(SpanKind.valueOf(kind.name()))
            .setParent(parent.map(OtlpTracing::context).orElseGet(Context::root))
            .setAttribute("arangodb_mcp.convention.version", "arangodb-mcp/1.0")
            .setAttribute("mcp.request.id", requestId)
            .startSpan();
    SpanContext started = span.getSpanContext();
    return new Recording(
        span, new RequestIds(requestId, started.getTraceId(), started.getSpanId(), true));
  }

  private static Context context(RequestIds ids) {
    TraceFlags sampled = TraceFlags.getSampled();
    var span = SpanContext.create(ids.traceId(), ids.spanId(), sampled, TraceState.getDefault());
    return Context.root().with(Span.wrap(span));
  }

  @Override
  public void close() {
    provider.shutdown().join(LAST_BATCH_TIME.toMillis(), TimeUnit.MILLISECONDS);
  }
}
