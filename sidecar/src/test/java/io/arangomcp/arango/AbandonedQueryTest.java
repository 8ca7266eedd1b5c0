package io.arangomcp.arango;

import static io.arangomcp.testing.TestJson.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.Simulator;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StdioClient;
import io.arangomcp.testing.ToolReply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * However a call ends, its query ends on the server. The sandbox also checks that after each test.
 */
class AbandonedQueryTest {
  private static final ObjectNode ENDLESS =
      Json.object(
          "name",
          "read-aql-query",
          "arguments",
          Json.object("aql_query", "FOR i IN 1..1000 LET z = SLEEP(300) RETURN z"));

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private void awaitRunning() {
    Await.until("the query runs", () -> sandbox.simulator().runningQueries() == 1);
  }

  @Test
  void aCancelledCallStopsItsQueryAndGetsNoAnswer() {
    Simulator simulator = sandbox.simulator();
    StdioClient client = sandbox.start("readonly");
    ObjectNode call = client.message("tools/call", ENDLESS);
    CompletableFuture<JsonNode> answer = client.exchange(call);
    awaitRunning();

    client.send(
        Json.object(
            "jsonrpc",
            "2.0",
            "method",
            "notifications/cancelled",
            "params",
            Json.object("requestId", call.path("id"))));

    Sandbox.awaitIdle(simulator);
    assertThat(client.result("ping")).isEmpty();
    assertThat(answer).isNotDone();
  }

  @Test
  void aClientThatDiesTakesItsQueryAndTransactionWithIt() throws IOException {
    Simulator simulator = sandbox.simulator();
    sandbox.collection("notes");
    Process server =
        sandbox.startProcess(
            sandbox.variables("MCP_PROFILE", "developer", "DEFAULT_AQL_MAX_RUNTIME", "300"),
            List.of());
    JsonNode begin = json("{name: 'begin-transaction', arguments: {write: ['notes']}}");
    for (JsonNode call : List.of(begin, ENDLESS)) {
      server
          .outputWriter()
          .write(
              Json.object(
                      "jsonrpc",
                      "2.0",
                      "id",
                      call.get("name"),
                      "method",
                      "tools/call",
                      "params",
                      call)
                  + "\n");
    }
    server.outputWriter().flush();
    awaitRunning();
    Await.until("the transaction is open", () -> simulator.openTransactions() == 1);

    // All that the server can see of a death.
    server.getInputStream().close();
    server.getOutputStream().close();

    Sandbox.awaitIdle(simulator);
    assertThat(Await.result(server.onExit()).exitValue()).isZero();
  }

  @Test
  void aClientThatHasOnlyClosedItsInputGetsItsAnswer() {
    StdioClient client = sandbox.start("readonly");
    CompletableFuture<ToolReply> slow =
        client.callLater("read-aql-query", Json.object("aql_query", "RETURN [SLEEP(1.2), 1]"));

    client.close();

    assertThat(Await.result(slow).data().path("results")).isEqualTo(json("[[null, 1]]"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "legacy"})
  void overHttpOnlyItsOwnSessionCancelsACall(String mode) {
    HttpSidecar http = sandbox.startHttp("readonly", "MCP_PROTOCOL_MODE", mode);
    JsonNode initialize =
        json(
            "{jsonrpc: '2.0', id: 0, method: 'initialize', params: {protocolVersion: '2025-06-18'}}");
    Supplier<String> connect =
        () -> http.post(initialize).headers().firstValue("Mcp-Session-Id").orElse("none");
    JsonNode call =
        json(
            "{jsonrpc: '2.0', id: 1, method: 'tools/call', params: {name: 'read-aql-query', arguments: {aql_query: 'RETURN [SLEEP(1.5), 42]'}}}");
    var answer =
        http.sendLater(
            "POST",
            "/mcp",
            Json.text(call),
            "Authorization",
            "Bearer " + HttpSidecar.TOKEN,
            "Mcp-Session-Id",
            connect.get());
    awaitRunning();

    http.post(
        json("{jsonrpc: '2.0', method: 'notifications/cancelled', params: {requestId: 1}}"),
        "Mcp-Session-Id",
        connect.get());

    assertThat(Await.result(answer).body()).contains("[[null,42]]");
  }

  @Test
  void aFetchOutOfTimeStopsItsQuery() {
    Simulator simulator = sandbox.simulator();
    McpClient client = sandbox.start("readonly", "DEFAULT_AQL_MAX_RUNTIME", "0.3");

    ToolReply reply =
        new ToolReply(
            Await.result(client.exchange(client.message("tools/call", ENDLESS))).path("result"));

    reply.error("runtime_limit_exceeded");
    assertThat(reply.meta().at("/policy/limit/maximum").asInt()).isEqualTo(300);
    Sandbox.awaitIdle(simulator);
  }

  @Test
  void anHttpClientThatHangsUpStopsItsQuery() throws IOException {
    Simulator simulator = sandbox.simulator();
    HttpSidecar http = sandbox.startHttp("readonly");
    String body = Json.text(http.client().message("tools/call", ENDLESS));

    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), http.url("").getPort())) {
      socket
          .getOutputStream()
          .write(
              "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
                  .formatted(HttpSidecar.TOKEN, body.length(), body)
                  .getBytes(UTF_8));
      awaitRunning();
    }

    Sandbox.awaitIdle(simulator);
  }

  @Test
  void aReadWhoseFirstBatchWasLostStartsAgainAndTheLostCursorExpires() {
    Simulator simulator = sandbox.simulator();
    McpClient client = sandbox.start("readonly");
    simulator.faults().on("POST", "/_api/cursor").loseReply();

    JsonNode page = client.call("read-aql-query", "aql_query", "FOR i IN 1..50 RETURN i").data();

    assertThat(page.path("results")).hasSize(50);
    simulator.advanceClock(Duration.ofSeconds(331));
    Sandbox.awaitIdle(simulator);
  }
}
