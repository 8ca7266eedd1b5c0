package io.arangomcp.access.journal;

import static java.util.stream.Collectors.toMap;

import io.arangomcp.state.StateStore.Kind;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps the journal within its size.
 *
 * <p>Actors share the room, and whoever holds the most gives way first. Within an actor's share,
 * previews go first, then undos and what they undid, and only then the oldest changes in force. So
 * neither looking nor rolling back pushes out a change that is still to be undone.
 */
final class Retention {
  /** For the record beside its chunks, and for the store's indexes. */
  private static final int OVERHEAD_BYTES = 1500;

  /**
   * A preview or an undo as young as this may take half a share more, since someone is reading it.
   */
  private static final Duration FRESH = Duration.ofMinutes(10);

  private final Journal journal;
  private final AtomicLong grown = new AtomicLong();
  private boolean checked;

  Retention(Journal journal) {
    this.journal = journal;
  }

  void grewBy(long bytes) {
    grown.addAndGet(bytes + OVERHEAD_BYTES);
  }

  /** It reads every record, so it waits until this process has added a fiftieth of the room. */
  synchronized void trim() {
    if (grown.get() <= (checked ? journal.budget() / 50 : 0)) {
      return;
    }
    grown.set(0);
    checked = true;
    long share =
        share(
            Stream.of(Kind.CHANGE, Kind.PREVIEW)
                .map(this::bytesByActor)
                .flatMap(each -> each.entrySet().stream())
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum))
                .values());
    if (share == Long.MAX_VALUE) {
      return;
    }
    Predicate<Change> inForce = change -> change.undoes().isEmpty() && change.undoneBy().isEmpty();
    Map<String, Long> held = new HashMap<>();
    Consumer<Change> keepIfRoom =
        change -> {
          long bytes = held.merge(change.actor(), bytes(change), Long::sum);
          // An actor's newest change stays, since its id has only just been given out.
          boolean beingRead =
              (change.isPreview() || !inForce.test(change))
                  && change.at().plus(FRESH).isAfter(journal.now());
          if (bytes > (beingRead ? share + share / 2 : share) && bytes > bytes(change)) {
            // The share counts as full, so that nothing older stays in its place.
            held.put(change.actor(), Math.max(share, bytes - bytes(change)));
            remove(change);
          }
        };
    journal.all(Kind.CHANGE).filter(inForce).forEach(keepIfRoom);
    journal.all(Kind.CHANGE).filter(inForce.negate()).forEach(keepIfRoom);
    journal.all(Kind.PREVIEW).forEach(keepIfRoom);
  }

  private Map<String, Long> bytesByActor(Kind kind) {
    return journal.all(kind).collect(toMap(Change::actor, Retention::bytes, Long::sum));
  }

  /** The most that an actor may keep, if those who hold less keep all that they have. */
  private long share(Collection<Long> holdings) {
    long room = journal.budget();
    int actors = holdings.size();
    for (long held : holdings.stream().sorted().toList()) {
      if (held > room / actors) {
        return room / actors;
      }
      room -= held;
      actors--;
    }
    return Long.MAX_VALUE;
  }

  private static long bytes(Change change) {
    return change.asCommitted().field("bytes").asLong() + OVERHEAD_BYTES;
  }

  private void remove(Change change) {
    journal.store().take(Change.kindOf(change.id()), change.id());
    if (change.isFirstFormat()) {
      journal.store().take(Kind.CHANGE_DOCUMENTS, change.id());
    } else {
      new Chunks(journal.store(), change.id()).remove(0, change.asCommitted().chunks());
    }
  }
}
