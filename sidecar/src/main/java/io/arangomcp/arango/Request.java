package io.arangomcp.arango;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request to ArangoDB. A path is given as segments and each is percent-encoded here, so no
 * name or key can change the route.
 *
 * <p>Any method but GET is taken to change something, and is sent at most once, unless it is marked
 * {@link #harmless()}.
 */
public final class Request {
  private static final Set<String> SKIP_VALIDATION =
      Set.of("skipDocumentValidation", "isRestore", "isSynchronousReplication");

  final String method;
  final String path;
  final Map<String, String> parameters = new LinkedHashMap<>();
  final Map<String, String> headers = new LinkedHashMap<>();
  byte @Nullable [] body;
  private final List<String> segments;
  private boolean harmless;
  boolean repeatable;

  private Request(String method, CharSequence... segments) {
    this.method = method;
    this.segments = Stream.of(segments).map(CharSequence::toString).toList();
    this.path =
        this.segments.stream().map(Request::encode).collect(Collectors.joining("/", "/", ""));
    this.harmless = method.equals("GET");
    this.repeatable = harmless;
  }

  public static Request of(String method, CharSequence... segments) {
    return new Request(method, segments);
  }

  public static Request get(CharSequence... segments) {
    return new Request("GET", segments);
  }

  public static Request post(CharSequence... segments) {
    return new Request("POST", segments);
  }

  public static Request put(CharSequence... segments) {
    return new Request("PUT", segments);
  }

  public static Request patch(CharSequence... segments) {
    return new Request("PATCH", segments);
  }

  public static Request delete(CharSequence... segments) {
    return new Request("DELETE", segments);
  }

  /** Adds a query parameter, unless its value is null. */
  public Request parameter(String name, @Nullable Object value) {
    if (SKIP_VALIDATION.contains(name)) {
      throw Failure.ofTool(
          "The parameter " + name + " would get round a collection's schema, so nothing was sent.");
    }
    if (value != null) {
      parameters.put(name, value.toString());
    }
    return this;
  }

  /** Only for an undo, since a schema never judged the documents that are older than itself. */
  public Request withoutValidation() {
    parameters.put("skipDocumentValidation", "true");
    return this;
  }

  public Optional<String> parameter(String name) {
    return Optional.ofNullable(parameters.get(name));
  }

  /** Whether the parameter is given with any value but these. ArangoDB has many words for yes. */
  public boolean hasOtherThan(String name, String... values) {
    return parameter(name).filter(value -> !List.of(values).contains(value)).isPresent();
  }

  /** Adds a header, unless its value is null. */
  public Request header(String name, @Nullable String value) {
    if (value != null) {
      headers.put(name, value);
    }
    return this;
  }

  public Request inTransaction(@Nullable String transactionId) {
    return header("x-arango-trx-id", transactionId);
  }

  public Request body(JsonNode json) {
    body = Json.bytes(json);
    return this;
  }

  public Request body(String contentType, byte[] bytes) {
    body = bytes;
    return header("content-type", contentType);
  }

  /** Declares that the request changes no data, so it may go to another host if one fails. */
  public Request harmless() {
    harmless = true;
    repeatable = true;
    return this;
  }

  /**
   * Declares that the request changes no data but must not be repeated, like a cursor's next batch.
   */
  public Request harmlessButUnrepeatable() {
    harmless = true;
    repeatable = false;
    return this;
  }

  public String method() {
    return method;
  }

  /** The first two segments, such as {@code _api/document}. */
  public String route() {
    return segment(0) + "/" + segment(1);
  }

  /** A segment of the path as it was given; empty past the end. */
  public String segment(int index) {
    return index < segments.size() ? segments.get(index) : "";
  }

  /** The body, which must be JSON; a missing node if there is none. */
  public JsonNode json() {
    return body == null ? MissingNode.getInstance() : Json.parse(body);
  }

  public boolean isHarmless() {
    return harmless;
  }

  private static String encode(String segment) {
    // Proxies resolve dot segments even when they are encoded. Such keys travel in a body instead.
    if (segment.isEmpty() || segment.equals(".") || segment.equals("..")) {
      throw Failure.ofTool(Json.quote(segment) + " is not a usable name.");
    }
    return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
  }
}
