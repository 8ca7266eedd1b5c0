package io.arangomcp.identity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.util.HashMap;
import java.util.Map;

/** An HTTP request is turned away before any tool sees it. */
public final class HttpRefusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final ObjectNode body;
  private final Map<String, String> headers = new HashMap<>();

  public HttpRefusal(int status, ObjectNode body) {
    super(null, null, false, false);
    this.status = status;
    this.body = body;
  }

  public static HttpRefusal of(int status, String error) {
    return new HttpRefusal(status, Json.object("error", error));
  }

  public static HttpRefusal of(int status, String error, String description) {
    return new HttpRefusal(status, Json.object("error", error, "error_description", description));
  }

  /** A refusal of the request's credentials, in OAuth's shape. A 503 says when to try again. */
  static HttpRefusal ofCredentials(int status, String error, String description, String challenge) {
    HttpRefusal refusal = of(status, error, description).withHeader("WWW-Authenticate", challenge);
    refusal.body.put("error_code", error);
    return status == 503 ? refusal.withHeader("Retry-After", "5") : refusal;
  }

  public HttpRefusal withHeader(String name, String value) {
    headers.put(name, value);
    return this;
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
