package io.arangomcp.simulator.faults;

import io.arangomcp.simulator.ReceivedRequest;
import io.arangomcp.simulator.http.Reply;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One kind of failure, armed for certain requests. Closing it disarms it and ends its stalls. */
public final class Fault implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** What happens to a request: it is given its connection and the means to serve it. */
  interface Effect {
    Reply apply(Fault fault, int connection, Supplier<Reply> serve);
  }

  private final Predicate<ReceivedRequest> selects;
  private final Effect effect;
  private final CountDownLatch struck = new CountDownLatch(1);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final long times;
  private long toSkip;
  private int hits;

  Fault(Predicate<ReceivedRequest> selects, long toSkip, long times, Effect effect) {
    this.selects = selects;
    this.toSkip = toSkip;
    this.times = times;
    this.effect = effect;
  }

  /** How many requests it has struck. */
  public synchronized int hits() {
    return hits;
  }

  /** Waits until it has struck a request. */
  public void awaitHit() {
    if (!await(struck, PATIENCE)) {
      throw new IllegalStateException("No request met the fault within " + PATIENCE);
    }
  }

  @Override
  public void close() {
    closed.countDown();
  }

  synchronized boolean claims(ReceivedRequest request) {
    if (closed.getCount() == 0 || hits >= times || !selects.test(request) || toSkip-- > 0) {
      return false;
    }
    hits++;
    struck.countDown();
    return true;
  }

  Reply strike(int connection, Supplier<Reply> serve) {
    return effect.apply(this, connection, serve);
  }

  void hold(Duration limit) {
    await(closed, limit);
  }

  private static boolean await(CountDownLatch latch, Duration limit) {
    try {
      return latch.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
