package io.arangomcp.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Metrics, traces and audit events. */
public final class TelemetrySettings {
  static final SettingGroup ALL = new SettingGroup("Telemetry");

  public enum Exporter {
    NONE,
    OTLP
  }

  private static final String TRACES_PATH = "/v1/traces";

  public static final Setting<Path> AUDIT_FILE =
      ALL.add("MCP_AUDIT_FILE", null, Path::of)
          .help("A file that audit events are appended to as JSON lines, in place of stderr.");
  public static final Setting<Boolean> METRICS =
      ALL.add("METRICS_ENABLED", "true", Parsers::flag)
          .help("Whether an HTTP server has Prometheus metrics.");
  public static final Setting<Integer> METRICS_PORT =
      ALL.add("METRICS_PORT", null, Parsers.integer(1, 65535))
          .help(
              "A port of MCP_HOST that serves only the metrics, with no login. Without it they are on MCP_PORT, behind the callers' login.");
  public static final Setting<String> METRICS_PATH =
      ALL.add("METRICS_PATH", "/metrics", TelemetrySettings::path).help("Where they are served.");
  public static final Setting<Exporter> TRACES =
      ALL.add("OTEL_TRACES_EXPORTER", "none", Parsers.choice(Exporter.class))
          .help("none, or otlp to send spans as protobuf over HTTP.");
  public static final Setting<URI> TRACES_ENDPOINT =
      ALL.add("OTEL_EXPORTER_OTLP_ENDPOINT", "http://localhost:4318", TelemetrySettings::endpoint)
          .help("The collector's URL; /v1/traces is added if absent.");
  public static final Setting<Map<String, String>> TRACES_HEADERS =
      ALL.secret(
          "OTEL_EXPORTER_OTLP_HEADERS",
          TelemetrySettings::headers,
          "Headers for the collector, as a list of name=value; values may be percent-encoded.");
  public static final Setting<Duration> TRACES_TIMEOUT =
      ALL.add("OTEL_EXPORTER_OTLP_TIMEOUT_SECONDS", "10", TelemetrySettings::timeout)
          .help("Seconds that sending one batch of spans may take.");
  public static final Setting<String> SERVICE_NAME =
      ALL.add("OTEL_SERVICE_NAME", "arangodb-mcp-server", Parsers::text)
          .help("The service.name of spans.");
  public static final Setting<String> SERVICE_VERSION =
      ALL.add("OTEL_SERVICE_VERSION", null, Parsers::text)
          .help("The service.version of spans, if not the program's own.");

  private TelemetrySettings() {}

  private static String path(String text) {
    if (!text.matches("/\\S*")) {
      throw new IllegalArgumentException("a path that starts with / and has no spaces");
    }
    return text;
  }

  private static URI endpoint(String text) {
    String url = Parsers.url(text).toString().replaceFirst("/+$", "");
    return URI.create(url.endsWith(TRACES_PATH) ? url : url + TRACES_PATH);
  }

  private static Map<String, String> headers(String text) {
    Map<String, String> headers = new LinkedHashMap<>();
    Pattern entry = Pattern.compile("([\\w.-]+)\\s*=\\s*([ -~]*)");
    for (String item : Parsers.list(text)) {
      // A percent sign that starts no escape of a printable character is part of the secret.
      String escaped = item.replaceAll("%(?![2-7]\\p{XDigit})", "%25").replace("+", "%2B");
      Matcher header = entry.matcher(URLDecoder.decode(escaped, UTF_8));
      if (!header.matches()) {
        throw new IllegalArgumentException("a list of name=value, in ASCII");
      }
      headers.put(header.group(1), header.group(2));
    }
    return headers;
  }

  private static Duration timeout(String text) {
    Duration time = Parsers.seconds(text);
    if (!time.isPositive() || time.compareTo(Duration.ofSeconds(60)) > 0) {
      throw new IllegalArgumentException("over 0 and at most 60 seconds");
    }
    return time;
  }
}
