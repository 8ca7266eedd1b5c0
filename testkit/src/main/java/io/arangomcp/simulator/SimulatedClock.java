package io.arangomcp.simulator;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Real time plus however far a test has moved it. Every expiry and wait goes by this clock. */
public final class SimulatedClock implements InstantSource {
  private static final long POLL_MILLIS = 20;

  private final AtomicLong offsetMillis = new AtomicLong();

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }

  @Override
  public long millis() {
    return System.currentTimeMillis() + offsetMillis.get();
  }

  /** The time at which a span that starts now ends, comparable with {@link #millis}. */
  public long after(Duration span) {
    return millis() + span.toMillis();
  }

  /** A span that a request gives in seconds. */
  public static Duration seconds(double seconds) {
    return Duration.ofMillis((long) (Math.min(seconds, Integer.MAX_VALUE) * 1000));
  }

  /** Waits on a monitor that the caller holds, and says whether the condition came true in time. */
  public boolean await(Object monitor, Duration limit, BooleanSupplier condition) {
    long deadline = after(limit);
    while (!condition.getAsBoolean()) {
      if (millis() >= deadline) {
        return false;
      }
      try {
        monitor.wait(POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw ErrorCode.REQUEST_CANCELED.error();
      }
    }
    return true;
  }

  void advance(Duration span) {
    offsetMillis.addAndGet(span.toMillis());
  }
}
