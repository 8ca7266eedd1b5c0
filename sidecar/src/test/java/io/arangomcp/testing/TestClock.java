package io.arangomcp.testing;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicLong;

/** Real time plus whatever a test has skipped. */
public final class TestClock extends Clock {
  private final AtomicLong skippedMillis = new AtomicLong();

  public void advance(Duration span) {
    skippedMillis.addAndGet(span.toMillis());
  }

  @Override
  public Instant instant() {
    return Instant.now().plusMillis(skippedMillis.get());
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    return this;
  }
}
