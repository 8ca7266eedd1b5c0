package io.arangomcp.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Product;
import io.arangomcp.config.Settings;
import io.arangomcp.telemetry.Collector.Received;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TracingTest {
  private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
  private static final String PARENT = "00f067aa0ba902b7";
  private static final String TRACEPARENT = "00-" + TRACE + "-" + PARENT + "-01";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Collector collector;
  private String[] settings;

  @BeforeEach
  void startCollector() throws IOException {
    collector = sandbox.closing(new Collector());
    settings =
        new String[] {
          "OTEL_TRACES_EXPORTER",
          "otlp",
          "OTEL_EXPORTER_OTLP_ENDPOINT",
          collector.url() + "/",
          "OTEL_EXPORTER_OTLP_HEADERS",
          "Authorization=Basic%20a+b%==",
          "OTEL_SERVICE_NAME",
          "under-test"
        };
  }

  private static ObjectNode call(String tool, JsonNode meta) {
    return Json.object(
        "jsonrpc",
        "2.0",
        "id",
        1,
        "method",
        "tools/call",
        "params",
        Json.object("name", tool, "_meta", meta));
  }

  @Test
  void anHttpCallContinuesTheCallersTraceDownToArangoDb() {
    HttpResponse<String> response =
        sandbox
            .startHttp("readonly", settings)
            .post(
                call("list-collections", Json.object()),
                "traceparent",
                TRACEPARENT,
                "X-Request-ID",
                "r-1");

    Received request = collector.child(PARENT, "mcp.request");
    Received tool = collector.child(request.id(), "mcp.tool.call");
    Received database = collector.child(tool.id(), "arango.database");
    assertThat(response.headers().firstValue("traceparent"))
        .contains("00-" + TRACE + "-" + request.id() + "-01");
    assertThat(List.of(request, tool, database))
        .allSatisfy(
            span -> {
              assertThat(span.traceId()).isEqualTo(TRACE);
              assertThat(span.attributes())
                  .containsAllEntriesOf(
                      Map.of(
                          "arangodb_mcp.convention.version",
                          "arangodb-mcp/1.0",
                          "mcp.request.id",
                          "r-1",
                          "mcp.outcome",
                          "success"));
            });
    assertThat(request.attributes())
        .containsAllEntriesOf(
            Map.of(
                "mcp.transport",
                "http",
                "http.request.method",
                "POST",
                "url.path",
                "/mcp",
                "http.response.status_code",
                "200"));
    assertThat(tool.attributes())
        .containsAllEntriesOf(
            Map.of(
                "mcp.tool.name",
                "list-collections",
                "mcp.tool.operation",
                "read",
                "mcp.tool.category",
                "collection"));
    assertThat(database.attributes()).containsEntry("db.operation.name", "list");
    assertThat(collector.resource)
        .containsEntry("service.name", "under-test")
        .containsEntry("service.version", Product.VERSION);
    assertThat(collector.authorizations).containsExactly("Basic a+b%==");
  }

  @ParameterizedTest
  @ValueSource(strings = {"stdio", "http"})
  void metaCarriesTheTraceAndTheAuditEventNamesIt(String transport) {
    McpClient client =
        transport.equals("stdio")
            ? sandbox.start("readonly", settings)
            : sandbox.startHttp("readonly", settings).client();

    Await.result(
        client.exchange(call("begin-transaction", Json.object("traceparent", TRACEPARENT))));

    Received request = collector.child(PARENT, "mcp.request");
    assertThat(request.attributes()).containsEntry("mcp.transport", transport);
    assertThat(collector.child(request.id(), "mcp.tool.call").attributes())
        .containsEntry("mcp.outcome", "denied");
    assertThat(sandbox.auditEvents().getFirst().path("trace_id").asText()).isEqualTo(TRACE);
  }

  @Test
  void aTraceThatTheCallerDoesNotRecordIsLeftOutAndTheRestIsSentAtExit() {
    HttpSidecar sidecar = sandbox.startHttp("readonly", settings);
    sidecar.post(
        call("list-collections", Json.object()),
        "traceparent",
        TRACEPARENT.replaceFirst("01$", "00"));
    sidecar.post(call("list-collections", Json.object()), "traceparent", "not one");

    sandbox.stopLatest();

    assertThat(collector.child(collector.child("", "mcp.request").id(), "mcp.tool.call").traceId())
        .isNotEqualTo(TRACE);
    assertThat(collector.spans).noneMatch(span -> span.traceId().equals(TRACE));
  }

  @Test
  void aDependencyIsCountedAndTracedWhetherItAnswersOrThrows() throws IOException {
    Map<String, String> variables = sandbox.variables(settings);
    variables.put("MCP_TRANSPORT", "streamable-http");
    Telemetry telemetry =
        sandbox.closing(Telemetry.of(Settings.load(Map.of(), variables, sandbox.directory())));

    String passedOn =
        telemetry.request(
            "stdio",
            null,
            TRACEPARENT,
            _ ->
                telemetry.dependency(
                    Dependency.EMBEDDING,
                    "embed",
                    span -> {
                      span.attribute("server.address", "embeddings.test").httpStatus(429);
                      return RequestIds.current().orElseThrow().traceparent();
                    }));
    assertThatThrownBy(
            () ->
                telemetry.dependency(
                    Dependency.EMBEDDING,
                    "embed",
                    _ -> {
                      throw new IOException("broken");
                    }))
        .hasMessage("broken");

    Received span =
        collector.child(collector.child(PARENT, "mcp.request").id(), "dependency.embedding");
    assertThat(passedOn).contains(span.id());
    assertThat(span.attributes())
        .containsAllEntriesOf(
            Map.of(
                "dependency.operation",
                "embed",
                "http.response.status_code",
                "429",
                "mcp.outcome",
                "error"));
    assertThat(
            new String(
                telemetry.metrics().orElseThrow().scrape(new Metrics.Load(Map.of(), 0)), UTF_8))
        .contains(
            "mcp_dependency_calls_total{dependency=\"embedding\",operation=\"embed\",outcome=\"error\"} 2.0",
            "mcp_dependency_inflight{dependency=\"embedding\",operation=\"embed\"} 0.0");
  }
}
