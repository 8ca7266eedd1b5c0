package io.arangomcp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A small, immutable client for ArangoDB's HTTP API, for setting up and inspecting a server.
 *
 * <p>A body that is a {@code String} or {@code byte[]} is sent as it is; anything else is written
 * as JSON. No status throws: call {@link Reply#ok()} where the request must succeed.
 */
public final class ArangoHttp {
  /** Tells a test's own requests from the product's. */
  public static final String USER_AGENT = "arangodb-mcp-testkit";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final URI url;
  private final String prefix;
  private final Map<String, String> headers;

  private ArangoHttp(URI url, String prefix, Map<String, String> headers) {
    this.url = url;
    this.prefix = prefix;
    this.headers = headers;
  }

  /** A client that sends no credentials. */
  public static ArangoHttp anonymous(URI url) {
    return new ArangoHttp(url, "", Map.of("user-agent", USER_AGENT));
  }

  public static ArangoHttp of(URI url, String user, String password) {
    return anonymous(url).as(user, password);
  }

  /** Percent-encodes a name for use as one path segment or query value. */
  public static String encode(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  public ArangoHttp as(String user, String password) {
    byte[] login = (user + ":" + password).getBytes(UTF_8);
    return header("authorization", "Basic " + Base64.getEncoder().encodeToString(login));
  }

  /** A client whose paths are below {@code /_db/name}. */
  public ArangoHttp database(String name) {
    return new ArangoHttp(url, "/_db/" + encode(name), headers);
  }

  public ArangoHttp header(String name, String value) {
    Map<String, String> extended = new HashMap<>(headers);
    extended.put(name, value);
    return new ArangoHttp(url, prefix, extended);
  }

  public Reply get(String path) {
    return send("GET", path, null);
  }

  public Reply post(String path, @Nullable Object body) {
    return send("POST", path, body);
  }

  public Reply put(String path, @Nullable Object body) {
    return send("PUT", path, body);
  }

  public Reply patch(String path, @Nullable Object body) {
    return send("PATCH", path, body);
  }

  public Reply delete(String path) {
    return send("DELETE", path, null);
  }

  /** Runs AQL, which must succeed, and returns all its rows as one array. */
  public JsonNode query(String aql, Map<String, ?> bindVars) {
    JsonNode batch = post("/_api/cursor", Map.of("query", aql, "bindVars", bindVars)).ok();
    var rows = JSON.createArrayNode();
    batch.path("result").forEach(rows::add);
    while (batch.path("hasMore").asBoolean()) {
      batch = post("/_api/cursor/" + batch.path("id").asText(), null).ok();
      batch.path("result").forEach(rows::add);
    }
    return rows;
  }

  public JsonNode query(String aql) {
    return query(aql, Map.of());
  }

  public Reply send(String method, String path, @Nullable Object body) {
    String description = method + " " + prefix + path;
    try {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(url.resolve("/") + (prefix + path).substring(1)))
              .timeout(TIMEOUT);
      if (body != null) {
        request.header("content-type", "application/json");
      }
      headers.forEach(request::setHeader);
      request.method(
          method,
          switch (body) {
            case null -> BodyPublishers.noBody();
            case String text -> BodyPublishers.ofString(text);
            case byte[] bytes -> BodyPublishers.ofByteArray(bytes);
            default -> BodyPublishers.ofString(JSON.writeValueAsString(body));
          });
      HttpResponse<String> response = CLIENT.send(request.build(), BodyHandlers.ofString());
      return new Reply(description, response.statusCode(), response.headers(), response.body());
    } catch (IOException e) {
      throw new UncheckedIOException(description + " got no answer from " + url, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(description + " was interrupted", e);
    }
  }

  /** What the server answered to {@code request}. */
  public record Reply(String request, int status, HttpHeaders headers, String text) {
    public JsonNode json() {
      try {
        return JSON.readTree(text);
      } catch (JsonProcessingException e) {
        throw new IllegalStateException("Not JSON: " + this, e);
      }
    }

    /** The body of a 2xx reply. Any other status throws. */
    public JsonNode ok() {
      if (status / 100 != 2) {
        throw new IllegalStateException(toString());
      }
      return json();
    }

    /** ArangoDB's error number, or 0 when the body has none. */
    public int errorNum() {
      return json().path("errorNum").asInt();
    }

    @Override
    public String toString() {
      return request + " answered " + status + ": " + text;
    }
  }
}
