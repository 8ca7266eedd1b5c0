package io.arangomcp.transport.http;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.Locale;
import java.util.Optional;

/** Streamable HTTP, at {@code /mcp}. Only the legacy mode has sessions. */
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
    Caller caller = authenticator.authenticate(Http.header(request, "Authorization"));
    if (mode == ProtocolMode.LEGACY && Http.method(request).equals("DELETE")) {
      Session session = existingSession(request, caller);
      sessions.invalidate(new SessionKey(caller.actor(), session.id()));
      dispatcher.cancelAll(session);
      response.send();
      return;
    }
    Http.requireMethod(request, "POST");
    // A web page can send other types without asking the server first.
    if (!Http.header(request, "Content-Type")
        .orElse("")
        .toLowerCase(Locale.ROOT)
        .startsWith("application/json")) {
      throw new HttpRefusal(
          415,
          new RpcError(RpcError.INVALID_REQUEST, "Content-Type must be application/json.")
              .response());
    }
    JsonNode message = Http.body(request);
    Session session =
        mode == ProtocolMode.LEGACY
            ? session(request, response, caller, message)
            : checkedAndStateless(request, caller, message);
    boolean hasMoreToHear =
        mode == ProtocolMode.LEGACY || message.path("params").path("_meta").has("progressToken");
    boolean streams =
        hasMoreToHear && Http.header(request, "Accept").orElse("").contains("text/event-stream");
    PostReply reply = new PostReply(response, streams);
    Dispatcher.Accepted accepted =
        dispatcher.accept(message, new Peer(caller, session, reply::sendAhead, streams));
    if (accepted.needsResponse()) {
      reply.send(accepted, answer -> status(message, answer));
    } else {
      response.status(202).send();
    }
  }

  private Session checkedAndStateless(ServerRequest request, Caller caller, JsonNode message) {
    RoutingHeaders headers = RoutingHeaders.of(request);
    if (mode == ProtocolMode.STRICT || !headers.areFromOlderClient(message)) {
      headers.check(message);
    }
    return new Session(request.remotePeer().host() + " " + caller.actor());
  }

  private Session session(
      ServerRequest request, ServerResponse response, Caller caller, JsonNode message) {
    if (!message.path("method").asText().equals("initialize")) {
      return existingSession(request, caller);
    }
    Session session = new Session(Texts.randomId());
    sessions.put(new SessionKey(caller.actor(), session.id()), session);
    response.header(SESSION_HEADER, session.id());
    return session;
  }

  private Session existingSession(ServerRequest request, Caller caller) {
    String id =
        Http.header(request, SESSION_HEADER)
            .orElseThrow(
                () ->
                    new HttpRefusal(
                        400,
                        new RpcError(
                                RpcError.INVALID_REQUEST,
                                "Send initialize first, and then its "
                                    + SESSION_HEADER
                                    + " with each request.")
                            .response()));
    return Optional.ofNullable(sessions.getIfPresent(new SessionKey(caller.actor(), id)))
        .orElseThrow(
            () ->
                new HttpRefusal(
                    404,
                    new RpcError(
                            RpcError.INVALID_REQUEST,
                            "The session has ended. Send initialize again.")
                        .response()));
  }

  private static int status(JsonNode message, JsonNode answer) {
    return switch (answer.path("error").path("code").asInt()) {
      case RpcError.INVALID_REQUEST, RpcError.UNSUPPORTED_VERSION -> 400;
      case RpcError.METHOD_NOT_FOUND -> Versions.isModern(message) ? 404 : 200;
      case RpcError.INVALID_PARAMS -> Versions.isModern(message) ? 400 : 200;
      case RpcError.STOPPING -> 503;
      default -> 200;
    };
  }
}
