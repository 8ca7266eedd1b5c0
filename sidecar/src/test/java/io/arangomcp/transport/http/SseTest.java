package io.arangomcp.transport.http;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.arangomcp.common.Json;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Iterator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SseTest {
  private static final String[] LOGIN = {"Authorization", "Bearer " + HttpSidecar.TOKEN};

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void answersComeOnTheStream() throws Exception {
    HttpSidecar http = sandbox.startHttp("readonly", "MCP_TRANSPORT", "sse");
    try (HttpClient client = HttpClient.newHttpClient();
        Stream<String> lines =
            client
                .send(
                    HttpRequest.newBuilder(http.url("/sse")).headers(LOGIN).build(),
                    HttpResponse.BodyHandlers.ofLines())
                .body()) {
      Iterator<String> data =
          lines.filter(line -> line.startsWith("data: ")).map(line -> line.substring(6)).iterator();
      String endpoint = data.next();
      String call =
          json("{jsonrpc: '2.0', id: 7, method: 'tools/call', params: {name: 'read-aql-query', arguments: {aql_query: 'RETURN 1'}}}")
              .toString();

      assertThat(http.send("POST", endpoint, call).statusCode()).isEqualTo(401);
      assertThat(http.send("POST", "/messages/?session_id=guessed", call, LOGIN).statusCode())
          .isEqualTo(404);
      assertThat(http.send("POST", endpoint, call, LOGIN).statusCode()).isEqualTo(202);
      assertThat(new ToolReply(Json.parse(data.next()).path("result")).data().path("results"))
          .isEqualTo(json("[1]"));
    }
  }
}
