package io.arangomcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;

/**
 * What an older client said in its handshake. On stateless HTTP a session lasts for one request.
 */
public final class Session {
  private final String id;
  private volatile JsonNode capabilities = MissingNode.getInstance();

  /**
   * @param id tells its request ids from other sessions'
   */
  public Session(String id) {
    this.id = id;
  }

  public String id() {
    return id;
  }

  public JsonNode capabilities() {
    return capabilities;
  }

  void initialized(JsonNode clientCapabilities) {
    capabilities = clientCapabilities;
  }
}
