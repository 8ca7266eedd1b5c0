package io.arangomcp.transport.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.ServerSettings.ProtocolMode;
import io.arangomcp.config.Settings;
import io.arangomcp.identity.Authenticator;
import io.arangomcp.identity.Caller;
import io.arangomcp.identity.HttpRefusal;
import io.arangomcp.transport.Dispatcher;
import io.arangomcp.transport.Peer;
import io.arangomcp.transport.RpcError;
import io.arangomcp.transport.Session;
import io.arangomcp.transport.Versions;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * Streamable HTTP, at {@code /mcp}. Only the legacy mode has sessions. Without one, a request's id
 * does not say whose it is, so a client cancels by closing its connection and a {@code
 * notifications/cancelled} stops nothing.
 */
public final class StreamableEndpoint implements Endpoint {
  private static final String SESSION_HEADER = "Mcp-Session-Id";

  private record SessionKey(String actor, String id) {}

  private final Cache<SessionKey, Session> sessions =
      Caffeine.newBuilder().maximumSize(10_000).expireAfterAccess(Duration.ofHours(12)).build();
  private final Dispatcher dispatcher;
  private final Authenticator authenticator;
  private final ProtocolMode mode;

  public StreamableEndpoint(Dispatcher dispatcher, Authenticator authenticator, Settings settings) {
    this.dispatcher = dispatcher;
    this.authenticator = authenticator;
    this.mode = settings.get(ServerSettings.PROTOCOL_MODE);
  }

  @Override
  public boolean serves(String path) {
    return path.equals("/mcp") || path.equals("/mcp/");
  }

  @Override
  public void serve(ServerRequest request, ServerResponse response) throws IOException {
    Caller caller = Http.caller(request, authenticator);
    if (mode == ProtocolMode.LEGACY && Http.method(request).equals("DELETE")) {
      dispatcher.cancelAll(existingSession(request, caller));
      sessions.invalidate(keyOf(request, caller));
      response.send();
      return;
    }
    Http.requireMethod(request, "POST");
    JsonNode message = MissingNode.getInstance();
    Session session;
    try {
      if (!Http.sendsJson(request)) {
        throw Http.invalidRequest(415, "Content-Type must be application/json.");
      }
      message = Http.body(request);
      session =
          mode == ProtocolMode.LEGACY
              ? session(request, response, caller, message)
              : checkedAndStateless(request, message);
    } catch (HttpRefusal refusal) {
      dispatcher.recordRefusal(caller, message);
      throw refusal;
    }
    boolean modern = Versions.isModern(message);
    boolean hasMoreToHear =
        mode == ProtocolMode.LEGACY || message.path("params").path("_meta").has("progressToken");
    boolean streams =
        hasMoreToHear && Http.header(request, "Accept").orElse("").contains("text/event-stream");
    PostReply reply = new PostReply(response, streams);
    Dispatcher.Accepted accepted =
        dispatcher.accept(message, new Peer(caller, session, reply::sendAhead, streams));
    if (accepted.needsResponse()) {
      reply.send(accepted, answer -> status(modern, answer));
    } else {
      response.status(202).send();
    }
  }

  private Session checkedAndStateless(ServerRequest request, JsonNode message) {
    RoutingHeaders headers = RoutingHeaders.of(request);
    if (mode == ProtocolMode.STRICT || !headers.areFromOlderClient(message)) {
      headers.check(message);
    }
    return new Session();
  }

  private Session session(
      ServerRequest request, ServerResponse response, Caller caller, JsonNode message) {
    if (!message.path("method").asText().equals("initialize")) {
      return existingSession(request, caller);
    }
    Session session = new Session();
    String id = Texts.randomId();
    sessions.put(new SessionKey(caller.actor(), id), session);
    response.header(SESSION_HEADER, id);
    return session;
  }

  private static SessionKey keyOf(ServerRequest request, Caller caller) {
    String advice = "Send initialize first, and then its " + SESSION_HEADER + " with each request.";
    return Http.header(request, SESSION_HEADER)
        .map(id -> new SessionKey(caller.actor(), id))
        .orElseThrow(() -> Http.invalidRequest(400, advice));
  }

  private Session existingSession(ServerRequest request, Caller caller) {
    return Optional.ofNullable(sessions.getIfPresent(keyOf(request, caller)))
        .orElseThrow(
            () -> Http.invalidRequest(404, "The session has ended. Send initialize again."));
  }

  private static int status(boolean modern, JsonNode answer) {
    return switch (answer.path("error").path("code").asInt()) {
      case RpcError.INVALID_REQUEST, RpcError.UNSUPPORTED_VERSION -> 400;
      case RpcError.METHOD_NOT_FOUND -> modern ? 404 : 200;
      case RpcError.INVALID_PARAMS -> modern ? 400 : 200;
      case RpcError.STOPPING -> 503;
      default -> 200;
    };
  }
}
