package io.arangomcp.operations.worker;

import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * The worker processes. None exists until a script needs one, each stops when it has been idle for
 * a while, and all end with this process, so the pool needs no closing. It holds nothing about a
 * caller or a database, and several sidecars in one JVM may share it.
 */
public final class WorkerPool {
  /** Workers are shared only among scripts of one kind. */
  record Kind(boolean adHoc, int memoryMb, int mostWorkers, Duration idleTime) {}

  private final Map<Kind, Group> groups = new ConcurrentHashMap<>();

  Group group(Kind kind) {
    return groups.computeIfAbsent(kind, Group::new);
  }

  /** How many workers are starting, busy or idle. */
  public int size() {
    return groups.values().stream().mapToInt(Group::size).sum();
  }

  /** A caller takes whichever comes first: a worker that becomes free, or one that has started. */
  static final class Group {
    private record Idle(Worker worker, CompletableFuture<Boolean> expired) {}

    private final Kind kind;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private final Deque<CompletableFuture<Worker>> waiting = new ArrayDeque<>();
    private int size;
    private int starting;

    private Group(Kind kind) {
      this.kind = kind;
    }

    private synchronized int size() {
      return size;
    }

    /** The worker is the caller's alone until it is given back, dead or alive. */
    Worker take(Deadline deadline) {
      CompletableFuture<Worker> turn = enqueue();
      try {
        return deadline.await(turn);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof Failure failure ? failure : new IllegalStateException(e);
      } catch (Failure outOfTime) {
        withdraw(turn);
        throw outOfTime.adding("No JavaScript worker was free in time.");
      }
    }

    private synchronized CompletableFuture<Worker> enqueue() {
      CompletableFuture<Worker> turn = new CompletableFuture<>();
      waiting.add(turn);
      while (!turn.isDone() && !idle.isEmpty()) {
        Idle latest = idle.removeFirst();
        latest.expired().complete(false);
        giveBack(latest.worker());
      }
      startIfNeeded();
      return turn;
    }

    @SuppressWarnings("UndefinedEquals") // A future equals only itself, which is what is meant.
    private synchronized void withdraw(CompletableFuture<Worker> turn) {
      if (!waiting.remove(turn) && !turn.isCompletedExceptionally()) {
        giveBack(turn.join());
      }
    }

    synchronized void giveBack(Worker worker) {
      if (!worker.isUsable()) {
        worker.kill();
        size--;
        if (idle.isEmpty()) {
          startIfNeeded();
        }
      } else if (!waiting.isEmpty()) {
        waiting.remove().complete(worker);
      } else {
        Idle entry = new Idle(worker, new CompletableFuture<>());
        idle.addFirst(entry);
        var _ =
            entry
                .expired()
                .completeOnTimeout(true, kind.idleTime().toMillis(), TimeUnit.MILLISECONDS)
                .thenRun(() -> retire(entry));
      }
    }

    private synchronized void retire(Idle entry) {
      if (idle.remove(entry)) {
        entry.worker().kill();
        size--;
      }
    }

    private void startIfNeeded() {
      if (size < kind.mostWorkers() && starting < waiting.size()) {
        size++;
        starting++;
        Thread.ofVirtual().name("js-worker-start").start(this::start);
      }
    }

    private void start() {
      try {
        started(Worker.start(kind.memoryMb()));
      } catch (RuntimeException e) {
        failedToStart(e);
      }
    }

    private synchronized void started(Worker worker) {
      starting--;
      giveBack(worker);
    }

    private synchronized void failedToStart(RuntimeException why) {
      starting--;
      size--;
      Optional.ofNullable(waiting.poll()).ifPresent(turn -> turn.completeExceptionally(why));
      startIfNeeded();
    }
  }
}
