package io.arangomcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What an older client said in its handshake, and the responses that it owes. On stateless HTTP a
 * session lasts for one request, so nothing that comes later can name its calls.
 */
public final class Session {

  private final Map<String, CompletableFuture<JsonNode>> expected = new ConcurrentHashMap<>();
  private volatile boolean ended;
  private volatile JsonNode capabilities = MissingNode.getInstance();

  public JsonNode capabilities() {
    return capabilities;
  }

  /**
   * The response to a request that is about to be sent; missing if the client's input ends first.
   */
  CompletableFuture<JsonNode> expect(String requestId) {
    CompletableFuture<JsonNode> response = new CompletableFuture<>();
    expected.put(requestId, response);
    var _ = response.whenComplete((_, _) -> expected.remove(requestId));
    if (ended) {
      response.complete(MissingNode.getInstance());
    }
    return response;
  }

  void received(JsonNode response) {
    CompletableFuture<JsonNode> waiting = expected.get(response.path("id").asText());
    if (waiting != null) {
      waiting.complete(response);
    }
  }

  /** Nothing more will come from the client. */
  void endInput() {
    ended = true;
    expected.values().forEach(response -> response.complete(MissingNode.getInstance()));
  }

  void initialized(JsonNode clientCapabilities) {
    capabilities = clientCapabilities;
  }
}
