package io.arangomcp.telemetry;

import io.arangomcp.common.FailureCode;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.core.metrics.MetricWithFixedMetadata;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** The Prometheus metrics. Every label's values come from a fixed set. */
public final class Metrics {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private static final String[] TOOL_LABELS = {"tool", "operation", "outcome"};
  private static final String[] DEPENDENCY_LABELS = {"dependency", "operation", "outcome"};
  private static final double[] SECONDS = {
    0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120
  };
  private static final double[] QUERY_SECONDS = {
    0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30
  };

  /**
   * What the limits hold just now.
   *
   * @param inFlight calls, by limit class
   * @param fewestCallsLeft the allowance of the actor who is nearest to the rate limit
   */
  public record Load(Map<String, Integer> inFlight, long fewestCallsLeft) {}

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Counter toolCalls = counter("mcp_tool_calls_total", "Tool calls.", TOOL_LABELS);
  private final Counter toolErrors =
      counter(
          "mcp_tool_errors_total",
          "Tool calls that failed; refusals are not counted.",
          "tool",
          "operation");
  private final Histogram toolSeconds =
      histogram("mcp_tool_duration_seconds", "Time of tool calls.", SECONDS, TOOL_LABELS);
  private final Histogram querySeconds =
      histogram(
          "mcp_aql_runtime_seconds",
          "Time of AQL queries, to their first rows.",
          QUERY_SECONDS,
          "operation",
          "outcome");
  private final Counter dependencyCalls =
      counter("mcp_dependency_calls_total", "Requests to other services.", DEPENDENCY_LABELS);
  private final Histogram dependencySeconds =
      histogram(
          "mcp_dependency_duration_seconds",
          "Time of requests to other services.",
          SECONDS,
          DEPENDENCY_LABELS);
  private final Gauge dependencyInFlight =
      gauge(
          "mcp_dependency_inflight",
          "Unanswered requests to other services.",
          "dependency",
          "operation");
  private final Gauge admitted =
      gauge("mcp_limiter_inflight", "Tool calls that hold a permit.", "scope", "limit_class");
  private final Counter rejections =
      counter(
          "mcp_limiter_rejections_total",
          "Tool calls refused for rate or concurrency.",
          "scope",
          "limit_class",
          "reason");
  private final Gauge callsLeft =
      gauge("mcp_rate_limit_remaining", "Calls left to the actor who has the fewest.");

  Metrics() {}

  private Counter counter(String name, String help, String... labels) {
    return described(Counter.builder(), name, help, labels).withoutExemplars().register(registry);
  }

  private Gauge gauge(String name, String help, String... labels) {
    return described(Gauge.builder(), name, help, labels).withoutExemplars().register(registry);
  }

  private Histogram histogram(String name, String help, double[] bounds, String... labels) {
    var builder = described(Histogram.builder(), name, help, labels);
    return builder.classicOnly().classicUpperBounds(bounds).withoutExemplars().register(registry);
  }

  private static <B extends MetricWithFixedMetadata.Builder<B, ?>> B described(
      B builder, String name, String help, String... labels) {
    return builder.name(name).help(help).labelNames(labels);
  }

  public void toolCall(String tool, String operation, Verdict verdict, Duration time) {
    toolCalls.labelValues(tool, operation, verdict.label()).inc();
    toolSeconds.labelValues(tool, operation, verdict.label()).observe(seconds(time));
    if (verdict == Verdict.ERROR) {
      toolErrors.labelValues(tool, operation).inc();
    }
  }

  /** Counts a failure if it is a refusal for rate or concurrency. */
  public void refusal(FailureCode code, String limitClass) {
    switch (code) {
      case RATE_LIMIT_EXCEEDED -> rejections.labelValues("actor", limitClass, "rate").inc();
      case GLOBAL_CONCURRENCY_LIMIT_EXCEEDED ->
          rejections.labelValues("global", "all", "concurrency").inc();
      case CLASS_CONCURRENCY_LIMIT_EXCEEDED ->
          rejections.labelValues("class", limitClass, "concurrency").inc();
      case CONCURRENCY_LIMIT_EXCEEDED ->
          rejections.labelValues("tool", limitClass, "concurrency").inc();
      default -> {}
    }
  }

  void query(String operation, Verdict verdict, Duration time) {
    querySeconds.labelValues(operation, verdict.label()).observe(seconds(time));
  }

  void dependencyStarted(Dependency dependency, String operation) {
    dependencyInFlight.labelValues(dependency.label, operation).inc();
  }

  void dependencyEnded(Dependency dependency, String operation, Verdict verdict, Duration time) {
    String[] labels = {dependency.label, operation, verdict.label()};
    dependencyInFlight.labelValues(dependency.label, operation).dec();
    dependencyCalls.labelValues(labels).inc();
    dependencySeconds.labelValues(labels).observe(seconds(time));
  }

  /** Every metric, in Prometheus's text format. */
  public synchronized byte[] scrape(Load load) throws IOException {
    int all = 0;
    for (Map.Entry<String, Integer> calls : load.inFlight().entrySet()) {
      admitted.labelValues("class", calls.getKey()).set(calls.getValue());
      admitted.labelValues("tool", calls.getKey()).set(calls.getValue());
      all += calls.getValue();
    }
    admitted.labelValues("global", "all").set(all);
    callsLeft.set((double) load.fewestCallsLeft());
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, registry.scrape());
    return text.toByteArray();
  }

  private static double seconds(Duration time) {
    return time.toNanos() / 1e9;
  }
}
