package io.arangomcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Cancellation;
import io.arangomcp.common.Json;
import io.arangomcp.gate.Client;
import io.arangomcp.identity.Caller;
import java.util.OptionalLong;

/** One request while it is being served. */
record Exchange(Peer peer, JsonNode request, Cancellation cancellation) implements Client {
  String method() {
    return request.path("method").asText();
  }

  JsonNode params() {
    return request.path("params");
  }

  Caller caller() {
    return peer.caller();
  }

  @Override
  public void progress(long done, OptionalLong total, String message) {
    JsonNode token = params().path("_meta").path("progressToken");
    if (token.isTextual() || token.isNumber()) {
      peer.send()
          .accept(
              Json.object(
                  "jsonrpc",
                  "2.0",
                  "method",
                  "notifications/progress",
                  "params",
                  Json.objectWithoutNulls(
                      "progressToken",
                      token,
                      "progress",
                      done,
                      "total",
                      total.isPresent() ? total.getAsLong() : null,
                      "message",
                      message)));
    }
  }
}
