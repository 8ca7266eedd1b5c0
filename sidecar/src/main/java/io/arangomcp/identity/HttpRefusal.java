package io.arangomcp.identity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;

/** An HTTP request is turned away before any tool sees it. */
public final class HttpRefusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final ObjectNode body;
  private final Map<String, String> headers;

  public HttpRefusal(int status, ObjectNode body, Map<String, String> headers) {
    super(null, null, false, false);
    this.status = status;
    this.body = body;
    this.headers = headers;
  }

  public HttpRefusal(int status, ObjectNode body) {
    this(status, body, Map.of());
  }

  public int status() {
    return status;
  }

  public ObjectNode body() {
    return body;
  }

  public Map<String, String> headers() {
    return headers;
  }
}
