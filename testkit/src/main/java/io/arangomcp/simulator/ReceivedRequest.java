package io.arangomcp.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request as it arrived. {@code path} is still percent-encoded and keeps any {@code /_db/name};
 * header names are in lower case; {@code user} is null unless the credentials were valid.
 */
public record ReceivedRequest(
    String method,
    String path,
    Map<String, String> parameters,
    Map<String, String> headers,
    String body,
    @Nullable String user) {
  /** The path without its API version and database. */
  public String route() {
    return path.replaceFirst("^(/_arango/[^/]+)?(/_db/[^/]+)?", "");
  }

  public JsonNode json() {
    return Json.read(body.getBytes(UTF_8));
  }
}
