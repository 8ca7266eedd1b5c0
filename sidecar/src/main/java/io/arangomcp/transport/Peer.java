package io.arangomcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.identity.Caller;
import java.util.function.Consumer;

/**
 * Where a message came from.
 *
 * @param send carries a message to the client ahead of the response
 * @param hears false if the transport drops such messages
 */
public record Peer(Caller caller, Session session, Consumer<JsonNode> send, boolean hears) {

  void tell(String method, JsonNode params) {
    send.accept(Messages.notification(method, params));
  }
}
