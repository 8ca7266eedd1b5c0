package io.arangomcp.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.ConfirmationTokens;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A client that speaks JSON-RPC by hand, so that tests see exactly what is on the wire. Arguments
 * are alternating names and values.
 */
public abstract class McpClient {
  public static final String SECRET = "secret-of-the-tests";

  private final AtomicInteger lastId = new AtomicInteger();
  private final String actor;
  private final Clock clock;

  protected McpClient(String actor, Clock clock) {
    this.actor = actor;
    this.clock = clock;
  }

  /** Sends a request that has an id; the future is its whole response. */
  public abstract CompletableFuture<JsonNode> exchange(ObjectNode request);

  public ObjectNode message(String method, JsonNode params) {
    return Json.object(
        "jsonrpc", "2.0", "id", lastId.incrementAndGet(), "method", method, "params", params);
  }

  /** The whole response. */
  public JsonNode request(String method, Object... params) {
    return Await.result(exchange(message(method, Json.object(params))));
  }

  public JsonNode result(String method, Object... params) {
    JsonNode response = request(method, params);
    assertThat(response.has("result")).as("%s", response).isTrue();
    return response.path("result");
  }

  public CompletableFuture<ToolReply> callLater(String tool, ObjectNode arguments) {
    return exchange(message("tools/call", Json.object("name", tool, "arguments", arguments)))
        .thenApply(
            response -> {
              assertThat(response.has("result")).as("%s", response.path("error")).isTrue();
              return Contract.requireResultKeys(
                  tool, arguments, new ToolReply(response.path("result")));
            });
  }

  public ToolReply call(String tool, ObjectNode arguments) {
    return Await.result(callLater(tool, arguments));
  }

  public ToolReply call(String tool, Object... arguments) {
    return call(tool, Json.object(arguments));
  }

  /** A token for this call, as an operator would mint it. */
  public String token(String tool, ObjectNode arguments) {
    return new ConfirmationTokens(SECRET).mint(actor, tool, arguments, clock.instant(), 120);
  }

  public ToolReply confirmed(String tool, ObjectNode arguments) {
    return call(tool, arguments.deepCopy().put("confirmation_token", token(tool, arguments)));
  }

  public ToolReply confirmed(String tool, Object... arguments) {
    return confirmed(tool, Json.object(arguments));
  }

  public JsonNode tools() {
    return result("tools/list").path("tools");
  }

  public List<String> toolNames() {
    return TestJson.each(tools(), "name");
  }

  public String resource(String uri) {
    return result("resources/read", "uri", uri).at("/contents/0/text").asText();
  }
}
