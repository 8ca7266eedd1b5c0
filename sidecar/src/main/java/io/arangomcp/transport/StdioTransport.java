package io.arangomcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.arangomcp.common.Json;
import io.arangomcp.identity.Caller;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * One message a line, in and out. Requests run side by side.
 *
 * <p>A client that has only closed its end of the input, as a pipe does, gets every answer. One
 * that has died has closed the output too, and its calls are cancelled.
 */
public final class StdioTransport {
  /**
   * Past this many unanswered requests it stops reading, so a client that never reads cannot fill
   * the heap.
   */
  private static final int MOST_UNANSWERED = 4096;

  private static final int MOST_PLATFORM_THREADS = 16;
  private static final Duration HEARTBEAT = Duration.ofMillis(500);

  /**
   * A virtual thread wakes two others for each timed wait and each write to a file, which is a
   * fifth of a small call. So it gets only the requests that find every platform thread busy.
   */
  private final Executor requests =
      new ThreadPoolExecutor(
          0,
          MOST_PLATFORM_THREADS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          Thread.ofPlatform().daemon().name("request").factory(),
          (request, _) -> Thread.startVirtualThread(request));

  private final Semaphore unanswered = new Semaphore(MOST_UNANSWERED);
  private final Dispatcher dispatcher;
  private final InputStream in;
  private final PrintStream out;
  private final Peer peer;

  public StdioTransport(Dispatcher dispatcher, Caller caller, InputStream in, PrintStream out) {
    this.dispatcher = dispatcher;
    this.in = in;
    this.out = out;
    this.peer = new Peer(caller, new Session(), this::send, true);
  }

  /** Serves until the input ends. */
  public void serve() {
    try {
      readLines();
    } catch (IOException e) {
      dispatcher.cancelAll(peer.session());
    }
    peer.session().endInput();
    awaitAnswers();
  }

  /** Returns once every request read so far has had its response written. */
  public void awaitAnswers() {
    try {
      while (!unanswered.tryAcquire(MOST_UNANSWERED, HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS)) {
        // Only a write shows that the reader has gone, and JSON allows spaces before a message.
        write(() -> out.write(' '));
      }
      unanswered.release(MOST_UNANSWERED);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void readLines() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    byte[] chunk = new byte[16_384];
    for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
      int start = 0;
      for (int i = 0; i < count; i++) {
        if (chunk[i] == '\n') {
          append(line, chunk, start, i);
          receive(line.toByteArray());
          line = new ByteArrayOutputStream();
          start = i + 1;
        }
      }
      append(line, chunk, start, count);
    }
    receive(line.toByteArray());
  }

  /** Once a line is over the limit, the rest of it is dropped as it comes. */
  private static void append(ByteArrayOutputStream line, byte[] chunk, int from, int to) {
    if (line.size() <= Messages.MAX_BYTES) {
      line.write(chunk, from, to - from);
    }
  }

  private void receive(byte[] line) {
    try {
      Messages.requireSize(line.length);
      if (!IntStream.range(0, line.length).allMatch(i -> Character.isWhitespace(line[i]))) {
        start(Messages.parse(line));
      }
    } catch (Messages.Unreadable e) {
      dispatcher.recordRefusal(peer.caller(), MissingNode.getInstance());
      send(e.response());
    }
  }

  private void start(JsonNode message) {
    Dispatcher.Accepted accepted = dispatcher.accept(message, peer);
    if (!accepted.needsResponse()) {
      return;
    }
    unanswered.acquireUninterruptibly();
    requests.execute(() -> answer(accepted));
  }

  private void answer(Dispatcher.Accepted accepted) {
    try {
      accepted.answerUnlessCancelled(this::send);
    } finally {
      unanswered.release();
    }
  }

  private void send(JsonNode message) {
    write(
        () -> {
          Json.write(message, out);
          out.write('\n');
        });
  }

  private void write(Runnable output) {
    synchronized (out) {
      output.run();
      // This flushes, and tells whether anyone is still reading.
      if (out.checkError()) {
        dispatcher.cancelAll(peer.session());
      }
    }
  }
}
