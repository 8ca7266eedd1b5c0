package io.arangomcp.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.transport.Dispatcher;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The answer to one POST.
 *
 * <p>A quick call gets plain JSON. A slow one has its reply begun early and padded until it is
 * done, because a failed write is the only sign that the client has gone, and its query should
 * stop.
 */
final class PostReply {
  private static final Duration HEARTBEAT = Duration.ofMillis(500);

  private record Outgoing(JsonNode message, boolean last) {}

  private final BlockingQueue<Outgoing> outgoing = new LinkedBlockingQueue<>();
  private final ServerResponse response;
  private final boolean mayStream;

  /**
   * @param mayStream whether messages ahead of the response can be sent, as events
   */
  PostReply(ServerResponse response, boolean mayStream) {
    this.response = response;
    this.mayStream = mayStream;
  }

  void sendAhead(JsonNode message) {
    if (mayStream) {
      outgoing.add(new Outgoing(message, false));
    }
  }

  void send(Dispatcher.Accepted accepted, ToIntFunction<JsonNode> status) throws IOException {
    Http.aside(() -> outgoing.add(new Outgoing(accepted.answer(), true)));
    try {
      Outgoing next = poll();
      if (next != null && next.last()) {
        Http.send(response, status.applyAsInt(next.message()), next.message());
        return;
      }
      try (OutputStream body =
          mayStream
              ? Http.openEvents(response)
              : response.header("Content-Type", "application/json").outputStream()) {
        for (; next == null || !next.last(); next = poll()) {
          body.write(encode(next));
          body.flush();
        }
        body.write(encode(next));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      // Of no effect once the call is answered.
      accepted.cancel();
    }
  }

  private @Nullable Outgoing poll() throws InterruptedException {
    return outgoing.poll(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
  }

  private byte[] encode(@Nullable Outgoing next) {
    if (next == null) {
      return (mayStream ? ":\n\n" : " ").getBytes(UTF_8);
    }
    return mayStream
        ? Http.event("message", Json.text(next.message()))
        : Json.bytes(next.message());
  }
}
