package io.arangomcp.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.identity.Authenticator;
import io.arangomcp.identity.Caller;
import io.arangomcp.identity.ClientAddress;
import io.arangomcp.identity.HttpRefusal;
import io.arangomcp.telemetry.RequestIds;
import io.arangomcp.transport.Messages;
import io.arangomcp.transport.RpcError;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Steps that endpoints share. */
public final class Http {
  private Http() {}

  /**
   * A header's value. Repeats are joined, so that no check sees one value while another is acted
   * on.
   */
  public static Optional<String> header(ServerRequest request, String name) {
    List<String> values = request.headers().all(HeaderNames.create(name), List::of);
    return values.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", values));
  }

  public static ClientAddress address(ServerRequest request) {
    return ClientAddress.of(
        ((InetSocketAddress) request.remotePeer().address()).getAddress(),
        header(request, "X-Forwarded-For").orElse(""));
  }

  static Caller caller(ServerRequest request, Authenticator authenticator) {
    return authenticator.authenticate(header(request, "Authorization"), address(request));
  }

  /** A web page can send other types without asking the server first. */
  static boolean sendsJson(ServerRequest request) {
    String type = header(request, "Content-Type").orElse("");
    return type.toLowerCase(Locale.ROOT).startsWith("application/json");
  }

  public static String path(ServerRequest request) {
    return request.prologue().uriPath().rawPath();
  }

  /** The start of the body, which is all of it unless it has more than this. */
  public static byte[] firstBytes(ServerRequest request, int most) throws IOException {
    return request.content().hasEntity()
        ? request.content().inputStream().readNBytes(most)
        : new byte[0];
  }

  public static String method(ServerRequest request) {
    return request.prologue().method().text();
  }

  public static void requireMethod(ServerRequest request, String... allowed) {
    if (!List.of(allowed).contains(method(request))) {
      throw HttpRefusal.of(405, "method_not_allowed")
          .withHeader("Allow", String.join(", ", allowed));
    }
  }

  /** The JSON body, within the limits on size and nesting. */
  public static JsonNode body(ServerRequest request) throws IOException {
    try {
      Messages.requireSize(request.headers().contentLength().orElse(0));
      byte[] bytes = firstBytes(request, Messages.MAX_BYTES + 1);
      Messages.requireSize(bytes.length);
      return Messages.parse(bytes);
    } catch (Messages.Unreadable e) {
      throw new HttpRefusal(400, e.response());
    }
  }

  /** A refusal in JSON-RPC's shape. */
  static HttpRefusal invalidRequest(int status, String message) {
    RpcError error = new RpcError(RpcError.INVALID_REQUEST, message);
    return new HttpRefusal(status, error.response(Json.of(null)));
  }

  public static void send(ServerResponse response, int status, JsonNode body) {
    response.status(status).header("Content-Type", "application/json").send(Json.bytes(body));
  }

  static OutputStream openEvents(ServerResponse response) {
    return response
        .header("Content-Type", "text/event-stream")
        .header("Cache-Control", "no-cache")
        .header("X-Accel-Buffering", "no")
        .outputStream();
  }

  static byte[] event(String name, String data) {
    return ("event: " + name + "\ndata: " + data + "\n\n").getBytes(UTF_8);
  }

  /** Works on another thread, under the same request ids. */
  static void aside(Runnable work) {
    ScopedValue.Carrier ids = ScopedValue.where(RequestIds.CURRENT, RequestIds.CURRENT.get());
    Thread.startVirtualThread(() -> ids.run(work));
  }
}
