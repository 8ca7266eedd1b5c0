package io.arangomcp.cli;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the heap near what is in use.
 *
 * <p>The serial collector is the smallest and the quickest to start, but it grows its old
 * generation to the maximum, a quarter of the machine, before it first collects it. A fixed maximum
 * would fail a burst of large calls. So a full collection is asked for whenever the heap has grown
 * well past what survived the last one.
 */
final class HeapCeiling {
  /** The launcher's young generation, and as much again. */
  private static final long HEADROOM = 64L << 20;

  private static final Duration CHECK_EVERY = Duration.ofMillis(200);

  private HeapCeiling() {}

  static void start() {
    Thread.ofPlatform().name("heap-ceiling").daemon().start(HeapCeiling::keep);
  }

  private static void keep() {
    long ceiling = HEADROOM;
    while (true) {
      LockSupport.parkNanos(CHECK_EVERY.toNanos());
      if (used() > ceiling) {
        System.gc();
        long live = used();
        ceiling = live + Math.max(HEADROOM, live);
      }
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
