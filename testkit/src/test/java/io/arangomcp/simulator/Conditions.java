package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.arangomcp.testkit.Recordings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waiting for what another thread will bring about. */
public final class Conditions {
  private Conditions() {}

  public static void await(BooleanSupplier condition) {
    Instant deadline = Instant.now().plusSeconds(60);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now())
          .as("the time by which the condition should have held")
          .isBefore(deadline);
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
  }

  /** A file of the recordings. Without them the test is skipped. */
  static Path recorded(String file) {
    return Recordings.file(file).orElseGet(() -> abort("ARANGODB_RECORDINGS is not set"));
  }
}
