package io.arangomcp.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.arangomcp.testing.Await;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testkit.ArangoHttp;
import java.io.File;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetricsTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private HttpSidecar busySidecar(String... settings) {
    HttpSidecar sidecar = sandbox.startHttp("readonly", settings);
    McpClient client = sidecar.client();
    client.call("read-aql-query", "aql_query", "RETURN 1").data();
    client.call("read-aql-query", "aql_query", "RETURN 2").data();
    client.call("read-aql-query", "aql_query", "RETURN FAIL('no')").error("1569");
    client.call("begin-transaction");
    client.call("no-such-tool");
    return sidecar;
  }

  private static List<String> bounds(String text, String series) {
    return Pattern.compile(Pattern.quote(series) + ",le=\"([^\"]+)\"")
        .matcher(text)
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  @Test
  void callsAreCountedByToolAndOutcome() {
    String text = busySidecar().metrics();

    assertThat(text.lines().filter(line -> line.matches("mcp_tool_(calls|errors)_total.*")))
        .containsExactlyInAnyOrder(
            "mcp_tool_calls_total{operation=\"read\",outcome=\"success\",tool=\"read-aql-query\"} 2.0",
            "mcp_tool_calls_total{operation=\"read\",outcome=\"error\",tool=\"read-aql-query\"} 1.0",
            "mcp_tool_calls_total{operation=\"write\",outcome=\"denied\",tool=\"begin-transaction\"} 1.0",
            "mcp_tool_errors_total{operation=\"read\",tool=\"read-aql-query\"} 1.0");
    assertThat(text)
        .contains(
            "mcp_aql_runtime_seconds_count{operation=\"execute\",outcome=\"success\"} 2",
            "mcp_dependency_calls_total{dependency=\"arangodb\",operation=\"execute\",outcome=\"error\"} 1.0",
            "mcp_limiter_inflight{limit_class=\"all\",scope=\"global\"} 0.0");
    assertThat(
            bounds(
                text,
                "mcp_tool_duration_seconds_bucket{operation=\"read\",outcome=\"success\",tool=\"read-aql-query\""))
        .containsExactly(
            "0.005", "0.01", "0.025", "0.05", "0.1", "0.25", "0.5", "1.0", "2.5", "5.0", "10.0",
            "30.0", "120.0", "+Inf");
    assertThat(
            bounds(
                text, "mcp_aql_runtime_seconds_bucket{operation=\"execute\",outcome=\"success\""))
        .startsWith("0.001", "0.005")
        .endsWith("30.0", "+Inf");
  }

  @Test
  void thePathCanBeMovedOrSwitchedOff() {
    HttpSidecar moved = sandbox.startHttp("readonly", "METRICS_PATH", "/internal/figures");

    assertThat(
            moved.get("/internal/figures", "Authorization", "Bearer " + HttpSidecar.TOKEN).body())
        .contains("mcp_rate_limit_remaining 100000.0");
    assertThat(moved.send("POST", "/internal/figures", "").headers().firstValue("Allow"))
        .contains("GET");
    assertThat(moved.get("/metrics").statusCode()).isEqualTo(404);
    assertThat(
            sandbox.startHttp("readonly", "METRICS_ENABLED", "false").get("/metrics").statusCode())
        .isEqualTo(404);
  }

  @Test
  void theyNeedALoginUnlessTheyHaveAPortThatServesNothingElse() {
    assertThat(sandbox.startHttp("readonly").get("/metrics").statusCode()).isEqualTo(401);

    int port = HttpSidecar.freePort();
    HttpSidecar main = sandbox.startHttp("readonly", "METRICS_PORT", "" + port);
    HttpSidecar apart = new HttpSidecar(port, sandbox.clock());
    assertThat(apart.get("/metrics").body()).contains("mcp_rate_limit_remaining");
    assertThat(apart.post("{}").statusCode()).isEqualTo(404);
    assertThat(main.metrics()).contains("not_found");
    assertThatThrownBy(() -> sandbox.startHttp("readonly", "METRICS_PORT", "" + port))
        .hasMessageContaining("METRICS_PORT");
  }

  @Test
  void prometheusScrapesThem() throws Exception {
    Optional<Path> program =
        Optional.ofNullable(System.getenv("PROMETHEUS"))
            .map(Path::of)
            .or(
                () ->
                    Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .map(folder -> Path.of(folder, "prometheus"))
                        .filter(Files::isExecutable)
                        .findFirst());
    assumeTrue(program.isPresent(), "needs prometheus on the PATH, or its path in PROMETHEUS");
    HttpSidecar sidecar = busySidecar();
    Files.writeString(
        sandbox.directory().resolve("prometheus.yml"),
        """
        global: {scrape_interval: 1s}
        scrape_configs: [{job_name: mcp, authorization: {credentials: %s}, static_configs: [{targets: ['%s']}]}]
        """
            .formatted(HttpSidecar.TOKEN, sidecar.url("/").getAuthority()));
    int port = HttpSidecar.freePort();
    Process process =
        new ProcessBuilder(
                program.get().toString(),
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=127.0.0.1:" + port)
            .directory(sandbox.directory().toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    sandbox.closing(() -> process.destroyForcibly().waitFor());
    ArangoHttp prometheus = ArangoHttp.anonymous(URI.create("http://127.0.0.1:" + port));
    Function<String, String> value =
        query -> {
          try {
            var reply = prometheus.get("/api/v1/query?query=" + ArangoHttp.encode(query));
            return reply.status() == 200 ? reply.json().at("/data/result/0/value/1").asText() : "";
          } catch (UncheckedIOException notListeningYet) {
            assertThat(process.isAlive()).as("Prometheus is running").isTrue();
            return "";
          }
        };

    Await.until(
        "Prometheus has scraped",
        () -> {
          LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
          return value.apply("up").equals("1");
        });

    assertThat(value.apply("sum(mcp_tool_calls_total)")).isEqualTo("4");
    assertThat(value.apply("mcp_tool_errors_total{tool='read-aql-query'}")).isEqualTo("1");
    assertThat(
            Double.parseDouble(
                value.apply(
                    "histogram_quantile(0.5, sum by (le) (mcp_tool_duration_seconds_bucket))")))
        .isPositive();
    assertThat(value.apply("sum(mcp_aql_runtime_seconds_count)")).isEqualTo("3");
    assertThat(value.apply("sum(mcp_dependency_duration_seconds_count{operation='execute'})"))
        .isEqualTo("3");
  }
}
