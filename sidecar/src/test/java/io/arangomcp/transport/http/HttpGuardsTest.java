package io.arangomcp.transport.http;

import static io.arangomcp.testing.TestJson.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arangomcp.common.Json;
import io.arangomcp.testing.CommandResult;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.Sandbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HttpGuardsTest {
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void onlyTheExactBearerTokenGetsIn() {
    HttpSidecar http = sandbox.startHttp("readonly");

    for (HttpResponse<String> refused :
        List.of(
            http.send("POST", "/mcp", PING),
            http.post(PING, "Authorization", "Bearer " + HttpSidecar.TOKEN + "x"),
            http.post(PING, "Authorization", HttpSidecar.TOKEN))) {
      assertThat(refused.statusCode()).isEqualTo(401);
      assertThat(refused.headers().firstValue("WWW-Authenticate")).contains("Bearer realm=\"mcp\"");
      assertThat(refused.body()).isEqualTo("{\"error\":\"unauthorized\"}");
    }
    assertThat(http.post(PING).statusCode()).isEqualTo(200);
  }

  @Test
  void hostAndOriginAreCheckedBeforeTheToken() throws IOException {
    HttpSidecar http = sandbox.startHttp("readonly");

    assertThat(statusWithHost(http, "/mcp", "rebound.example")).contains("421");
    assertThat(statusWithHost(http, "/mcp", "localhost.rebound.example:80")).contains("421");
    assertThat(statusWithHost(http, "/mcp", "localhost:1")).contains("401");
    assertThat(statusWithHost(http, "/livez", "pod.example:8000")).contains("200");
    assertThat(http.send("POST", "/mcp", PING, "Origin", "http://elsewhere.example").statusCode())
        .isEqualTo(403);
    assertThat(http.post(PING, "Origin", "http://localhost:6274").statusCode()).isEqualTo(200);
  }

  /** Java's client will not send a Host header of the caller's choosing. */
  private static String statusWithHost(HttpSidecar http, String path, String host)
      throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), http.url("").getPort())) {
      socket
          .getOutputStream()
          .write(("GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n").getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }

  @Test
  void probesNeedNoTokenAndFollowTheDatabase() {
    HttpSidecar http = sandbox.startHttp("readonly");

    HttpResponse<String> ready = http.get("/readyz");
    assertThat(Json.parse(ready.body()).path("checks")).isEqualTo(json("{arangodb: 'ok'}"));
    assertThat(Json.parse(ready.body()).path("server_version").asText())
        .startsWith(sandbox.backend().majorVersion() + ".");
    assertThat(ready.headers().firstValue("Cache-Control")).contains("no-store");
    assertThat(http.get("/healthz").headers().firstValue("Deprecation")).contains("@1785888000");
    assertThat(http.send("POST", "/livez", "").headers().firstValue("Allow")).contains("GET");
    assertThat(http.get("/livez/").statusCode()).isEqualTo(404);

    sandbox.simulator().faults().refuseConnections();
    HttpResponse<String> notReady = http.get("/readyz");
    assertThat(notReady.statusCode()).isEqualTo(503);
    assertThat(Json.parse(notReady.body()))
        .isEqualTo(json("{status: 'not_ready', checks: {arangodb: 'unhealthy'}}"));
    assertThat(http.get("/livez").body()).isEqualTo("{\"status\":\"alive\"}");
  }

  @Test
  void everyResponseHasARequestId() {
    HttpSidecar http = sandbox.startHttp("readonly");

    assertThat(http.get("/nothing", "X-Request-ID", "mine-1").headers().firstValue("X-Request-ID"))
        .contains("mine-1");
    assertThat(
            http.get("/livez", "X-Request-ID", "not mine!")
                .headers()
                .firstValue("X-Request-ID")
                .orElseThrow())
        .matches("[0-9a-f]{32}");
  }

  @Test
  void refusesToListenInPublicWithoutAuthentication() {
    CommandResult result = sandbox.run(sandbox.variables("MCP_TRANSPORT", "streamable-http"));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("MCP_AUTH_TOKEN");
  }

  @Test
  void saysWhenThePortIsTaken() {
    String taken = String.valueOf(sandbox.startHttp("readonly").url("").getPort());

    assertThatThrownBy(() -> sandbox.startHttp("readonly", "MCP_PORT", taken))
        .hasMessageContaining("MCP_PORT");
  }
}
