package io.arangomcp.simulator.faults;

import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.ReceivedRequest;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.http.Reply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Failures on demand, such as {@code faults.on("POST", "/_api/cursor").times(2).unavailable()}. A
 * fault strikes once unless told otherwise; where several select a request, the oldest strikes.
 */
public final class Faults {
  private static final Duration FOREVER = Duration.ofDays(1);

  private final Relay relay;
  private final Runnable loseMemory;
  private final Duration latency;
  private final List<Fault> armed = new CopyOnWriteArrayList<>();

  public Faults(Relay relay, Runnable loseMemory, Duration latency) {
    this.relay = relay;
    this.loseMemory = loseMemory;
    this.latency = latency;
  }

  public Selection on(Predicate<ReceivedRequest> selects) {
    return new Selection(selects);
  }

  /** Selects by method and by the start of the path after any {@code /_db/name}. */
  public Selection on(String method, String routePrefix) {
    return on(
        request -> request.method().equals(method) && request.route().startsWith(routePrefix));
  }

  public Selection onAnyRequest() {
    return on(_ -> true);
  }

  /** Cuts every connection and closes the port, until {@link #acceptConnections}. */
  public void refuseConnections() {
    relay.refuse();
  }

  public void acceptConnections() {
    relay.accept();
  }

  /** Cuts every open connection. */
  public void dropConnections() {
    relay.cutAll();
  }

  /** Loses connections, cursors, queries, jobs and open transactions, and keeps committed data. */
  public void restart() {
    relay.cutAll();
    loseMemory.run();
  }

  /** Disarms every fault, ends every stall and accepts connections again. */
  public void clear() {
    disarm();
    relay.accept();
  }

  /** Closes the port for good. */
  public void close() {
    relay.refuse();
    disarm();
  }

  /** Serves the request, unless a fault decides otherwise. */
  public Reply around(ReceivedRequest request, int connection, Supplier<Reply> serve) {
    if (latency.isPositive()) {
      try {
        Thread.sleep(latency);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
    for (Fault fault : armed) {
      if (fault.claims(request)) {
        return fault.strike(connection, serve);
      }
    }
    return serve.get();
  }

  private void disarm() {
    armed.forEach(Fault::close);
    armed.clear();
  }

  /** Which requests a fault will strike. The methods that return a {@link Fault} arm it. */
  public final class Selection {
    private final Predicate<ReceivedRequest> selects;
    private long skipped;
    private long times = 1;

    private Selection(Predicate<ReceivedRequest> selects) {
      this.selects = selects;
    }

    /** Lets this many selected requests through first. */
    public Selection after(int count) {
      skipped = count;
      return this;
    }

    public Selection times(int count) {
      times = count;
      return this;
    }

    public Selection always() {
      times = Long.MAX_VALUE;
      return this;
    }

    /** Answers 503 without serving the request. */
    public Fault unavailable() {
      return fail(ErrorCode.HTTP_SERVICE_UNAVAILABLE.error());
    }

    /** Answers with the error without serving the request. */
    public Fault fail(SimulatedError error) {
      return answer(Reply.error(error));
    }

    /** Answers without serving the request, as a proxy might. */
    public Fault answer(Reply reply) {
      return arm((_, _, _) -> reply);
    }

    /** Cuts the connection without serving the request. */
    public Fault drop() {
      return arm((_, connection, _) -> cut(connection, Reply.empty(503)));
    }

    /** Serves the request, then cuts the connection before the reply. */
    public Fault loseReply() {
      return arm((_, connection, serve) -> cut(connection, serve.get()));
    }

    /** Holds the request until the fault is closed, then serves it. */
    public Fault stall() {
      return stall(FOREVER);
    }

    public Fault stall(Duration limit) {
      return arm(
          (fault, _, serve) -> {
            fault.hold(limit);
            return serve.get();
          });
    }

    /** Serves the request, then holds the reply until the fault is closed. */
    public Fault stallReply() {
      return arm(
          (fault, _, serve) -> {
            Reply reply = serve.get();
            fault.hold(FOREVER);
            return reply;
          });
    }

    /** Restarts the server in place of serving the request. */
    public Fault restart() {
      return arm(
          (_, _, _) -> {
            loseMemory.run();
            relay.cutAll();
            return Reply.empty(503);
          });
    }

    private Reply cut(int connection, Reply unsent) {
      relay.cut(connection);
      return unsent;
    }

    private Fault arm(Fault.Effect effect) {
      Fault fault = new Fault(selects, skipped, times, effect);
      armed.add(fault);
      return fault;
    }
  }
}
