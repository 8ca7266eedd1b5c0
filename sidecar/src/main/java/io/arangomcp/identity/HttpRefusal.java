package io.arangomcp.identity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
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

  /** A refusal of the request's credentials, in OAuth's shape. A 503 says when to try again. */
  static HttpRefusal ofCredentials(int status, String error, String description, String challenge) {
    return new HttpRefusal(
        status,
        Json.object("error", error, "error_description", description, "error_code", error),
        status == 503
            ? Map.of("WWW-Authenticate", challenge, "Retry-After", "5")
            : Map.of("WWW-Authenticate", challenge));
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
