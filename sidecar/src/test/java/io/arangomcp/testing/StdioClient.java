package io.arangomcp.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

/** The client's end of a server's standard streams. Any line that is not JSON fails the test. */
public final class StdioClient extends McpClient implements AutoCloseable {
  private final Map<String, CompletableFuture<JsonNode>> pending = new ConcurrentHashMap<>();
  private final BlockingQueue<JsonNode> unasked = new LinkedBlockingQueue<>();
  private final CompletableFuture<Boolean> outputEnded = new CompletableFuture<>();
  private final OutputStream toServer;

  public StdioClient(OutputStream toServer, InputStream fromServer, Clock clock) {
    super("local-stdio", clock);
    this.toServer = toServer;
    Thread.ofPlatform().daemon().start(() -> read(fromServer));
  }

  private void read(InputStream fromServer) {
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(fromServer, UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        JsonNode message = Json.parse(line);
        CompletableFuture<JsonNode> waiting =
            message.has("method") ? null : pending.remove(message.path("id").toString());
        if (waiting == null) {
          unasked.add(message);
        } else {
          waiting.complete(message);
        }
      }
      outputEnded.complete(true);
    } catch (IOException | RuntimeException e) {
      outputEnded.completeExceptionally(e);
    }
    pending
        .values()
        .forEach(
            waiting ->
                waiting.completeExceptionally(
                    new AssertionError("The server's output ended without an answer")));
  }

  /** Makes the handshake of an older client. */
  public JsonNode initialize(String version, JsonNode capabilities) {
    JsonNode result =
        result(
            "initialize",
            "protocolVersion",
            version,
            "capabilities",
            capabilities,
            "clientInfo",
            Json.object("name", "tests", "version", "1"));
    send(Json.object("jsonrpc", "2.0", "method", "notifications/initialized"));
    return result;
  }

  @Override
  public CompletableFuture<JsonNode> exchange(ObjectNode request) {
    CompletableFuture<JsonNode> response = new CompletableFuture<>();
    pending.put(request.path("id").toString(), response);
    send(request);
    return response;
  }

  /** Answers the server's question as a person who ticks the box. */
  public void approve(JsonNode question) {
    JsonNode yes = TestJson.json("{action: 'accept', content: {approve: true}}");
    send(Json.object("jsonrpc", "2.0", "id", question.get("id"), "result", yes));
  }

  public void send(JsonNode message) {
    sendLine(Json.text(message));
  }

  public synchronized void sendLine(String line) {
    try {
      toServer.write((line + "\n").getBytes(UTF_8));
      toServer.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The next message that answers no {@link #exchange}: a notification, a request, or the answer to
   * a raw line.
   */
  public JsonNode nextMessage() {
    Await.until("a message comes", () -> !unasked.isEmpty());
    return unasked.remove();
  }

  /** Ends the input, and waits until the server has stopped. */
  @Override
  public void close() {
    try {
      toServer.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Await.result(outputEnded);
  }
}
