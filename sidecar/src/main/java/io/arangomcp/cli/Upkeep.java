package io.arangomcp.cli;

import io.arangomcp.common.Failure;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The work that no call asks for. A chore that fails keeps no other from its turn. */
final class Upkeep implements Runnable, AutoCloseable {
  private static final Logger LOG = Logger.getLogger(Upkeep.class.getName());
  private static final long PAUSE_SECONDS = 2;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().name("upkeep").factory());
  private final List<Runnable> chores;

  Upkeep(Runnable... chores) {
    this.chores = List.of(chores);
  }

  void start() {
    var _ = timer.scheduleWithFixedDelay(this, PAUSE_SECONDS, PAUSE_SECONDS, TimeUnit.SECONDS);
  }

  @Override
  public void run() {
    for (Runnable chore : chores) {
      try {
        chore.run();
      } catch (RuntimeException e) {
        Level level = e instanceof Failure ? Level.FINE : Level.WARNING;
        LOG.log(level, "Upkeep failed, and will be tried again.", e);
      }
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
