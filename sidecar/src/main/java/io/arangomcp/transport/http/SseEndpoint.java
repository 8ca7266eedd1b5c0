package io.arangomcp.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.identity.Authenticator;
import io.arangomcp.identity.Caller;
import io.arangomcp.identity.HttpRefusal;
import io.arangomcp.transport.Dispatcher;
import io.arangomcp.transport.Peer;
import io.arangomcp.transport.Session;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** HTTP+SSE, the transport of protocol 2024-11-05: responses come on a stream from {@code /sse}. */
public final class SseEndpoint implements Endpoint {
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);
  private static final int MOST_UNSENT = 1000;
  private static final int MOST_STREAMS_PER_ACTOR = 100;

  private record OpenStream(String actor, Session session, BlockingQueue<JsonNode> unsent) {}

  private final Map<String, OpenStream> streams = new ConcurrentHashMap<>();
  private final Dispatcher dispatcher;
  private final Authenticator authenticator;

  public SseEndpoint(Dispatcher dispatcher, Authenticator authenticator) {
    this.dispatcher = dispatcher;
    this.authenticator = authenticator;
  }

  @Override
  public boolean serves(String path) {
    return path.equals("/sse") || path.equals("/messages/") || path.equals("/messages");
  }

  @Override
  public void serve(ServerRequest request, ServerResponse response) throws IOException {
    Caller caller = Http.caller(request, authenticator);
    if (Http.path(request).equals("/sse")) {
      Http.requireMethod(request, "GET");
      stream(caller, response);
    } else {
      Http.requireMethod(request, "POST");
      receive(caller, request);
      response.status(202).send("Accepted");
    }
  }

  private void stream(Caller caller, ServerResponse response) throws IOException {
    if (streams.values().stream().filter(open -> open.actor().equals(caller.actor())).count()
        >= MOST_STREAMS_PER_ACTOR) {
      throw HttpRefusal.of(429, "too_many_streams").withHeader("Retry-After", "5");
    }
    Session session = new Session();
    String id = Texts.randomId();
    OpenStream stream =
        new OpenStream(caller.actor(), session, new LinkedBlockingQueue<>(MOST_UNSENT));
    streams.put(id, stream);
    try (OutputStream events = Http.openEvents(response)) {
      events.write(Http.event("endpoint", "/messages/?session_id=" + id));
      while (streams.containsKey(id)) {
        events.flush();
        JsonNode message = stream.unsent().poll(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
        events.write(
            message == null ? ":\n\n".getBytes(UTF_8) : Http.event("message", Json.text(message)));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      streams.remove(id);
      dispatcher.cancelAll(session);
    }
  }

  private void receive(Caller caller, ServerRequest request) throws IOException {
    String id = request.query().first("session_id").orElse("");
    OpenStream stream = streams.get(id);
    JsonNode received = MissingNode.getInstance();
    try {
      received = Http.body(request);
      if (stream == null || !stream.actor().equals(caller.actor())) {
        throw Http.invalidRequest(404, "The session has ended. Connect to /sse again.");
      }
    } catch (HttpRefusal refusal) {
      dispatcher.recordRefusal(caller, received);
      throw refusal;
    }
    Consumer<JsonNode> send =
        message -> {
          // A client that has stopped reading loses its stream, and so learns that answers were
          // lost.
          if (!stream.unsent().offer(message)) {
            streams.remove(id);
          }
        };
    Dispatcher.Accepted accepted =
        dispatcher.accept(received, new Peer(caller, stream.session(), send, true));
    if (accepted.needsResponse()) {
      Http.aside(() -> accepted.answerUnlessCancelled(send));
    }
  }
}
