package io.arangomcp.access;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.AccessRules;
import io.arangomcp.access.rules.Right;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.ServerTransaction;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.config.LimitSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.identity.Caller;
import io.arangomcp.state.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The stream transactions that callers hold open from one call to the next.
 *
 * <p>ArangoDB tells transactions apart by database user only, serves one request of each at a time,
 * and drops one that idles for a minute. So each has a record here that names its actor, calls take
 * turns, and the sidecar touches it until its lifetime is over. Only a transaction whose record
 * says that it is running is ever committed; a failed write changes the record before anything
 * else.
 */
public final class OpenTransactions {
  private static final Duration TOUCH_EVERY = Duration.ofSeconds(20);
  private static final Duration TURN_RETRY = Duration.ofMillis(10);
  private static final Duration UPKEEP_TIME = Duration.ofSeconds(5);

  /** How long the outcome of a transaction can still be asked for. */
  private static final Duration REMEMBERED_FOR = Duration.ofMinutes(10);

  private static final String RUNNING = "running";
  private static final String ABORTED = "aborted";
  private static final String COMMITTED = "committed";

  /** A commit was sent; only ArangoDB knows what became of it. */
  private static final String COMMITTING = "committing";

  private record Watched(ServerTransaction transaction, Instant touchedAt) {}

  private final Map<String, Watched> watched = new ConcurrentHashMap<>();
  private final StateStore store;
  private final AccessRules rules;
  private final InstantSource clock;
  private final Duration lifetime;
  private final int maximumOpen;

  public OpenTransactions(
      StateStore store, AccessRules rules, Settings settings, InstantSource clock) {
    this.rules = rules;
    this.store = store;
    this.clock = clock;
    this.lifetime = settings.get(LimitSettings.TRANSACTION_LIFETIME);
    this.maximumOpen = settings.get(LimitSettings.OPEN_TRANSACTIONS);
  }

  public Duration lifetime() {
    return lifetime;
  }

  /**
   * Begins a transaction and gives its id.
   *
   * @param options the fields of ArangoDB's begin request, but for the collections
   */
  public String begin(Database database, Locks locks, ObjectNode options) {
    String actor = database.caller().actor();
    requireRoom(actor, 1);
    ServerTransaction transaction = database.begin(locks, options);
    Instant endsAt = clock.instant().plus(lifetime);
    ObjectNode value =
        Json.object(
            "database",
            database.name(),
            "state",
            RUNNING,
            "endsAt",
            endsAt.toEpochMilli(),
            "collections",
            locks.toJson(),
            "claim",
            database.rights().claim(List.of()));
    try {
      store.put(
          StateStore.Kind.TRANSACTION,
          transaction.id(),
          new StateStore.Entry(actor, value, endsAt.plus(REMEMBERED_FOR)));
      // Others may have begun meanwhile.
      requireRoom(actor, 0);
    } catch (Failure e) {
      transaction.abortLater();
      store.take(StateStore.Kind.TRANSACTION, transaction.id());
      throw e;
    }
    watched.put(transaction.id(), new Watched(transaction, clock.instant()));
    return transaction.id();
  }

  private void requireRoom(String actor, int more) {
    long open =
        store.list(StateStore.Kind.TRANSACTION, actor).values().stream()
                .filter(this::isRunning)
                .count()
            + more;
    if (open > maximumOpen) {
      throw Failure.ofLimit(
          FailureCode.TRANSACTION_LIMIT_EXCEEDED,
          "You may have " + maximumOpen + " transactions open. Commit or abort one first.",
          "open_transactions",
          maximumOpen,
          open);
    }
  }

  /** The ids of the caller's running transactions in that database. */
  public List<String> running(Database database) {
    return store.list(StateStore.Kind.TRANSACTION, database.caller().actor()).entrySet().stream()
        .filter(
            entry ->
                isRunning(entry.getValue())
                    && entry.getValue().value().path("database").asText().equals(database.name()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The database that the caller's transaction was begun in. */
  public String databaseOf(Caller caller, String id) {
    return owned(caller, id).value().path("database").asText();
  }

  /** Someone else's transaction looks just like one that never was. */
  private StateStore.Entry owned(Caller caller, String id) {
    return store
        .get(StateStore.Kind.TRANSACTION, id)
        .filter(entry -> entry.owner().equals(caller.actor()))
        .orElseThrow(
            () ->
                Failure.ofArango(
                    ErrorNumbers.TRANSACTION_NOT_FOUND,
                    404,
                    "You have no transaction "
                        + Json.quote(id)
                        + ". It may have ended long ago; begin-transaction starts a new one."));
  }

  /**
   * Waits until no other call is using the caller's transaction. Close the turn to let the next in.
   */
  public Turn takeTurn(Database database, String id) {
    String home = databaseOf(database.caller(), id);
    if (!home.equals(database.name())) {
      throw Failure.ofTool(
          "Transaction %s is in database %s, not %s."
              .formatted(id, Json.quote(home), Json.quote(database.name())));
    }
    ServerTransaction transaction = new ServerTransaction(database.client(), home, id);
    while (!tryTurn(id, database.deadline())) {
      database.deadline().pause(TURN_RETRY);
    }
    return new Turn(database, transaction);
  }

  private boolean tryTurn(String id, Deadline deadline) {
    // The lease frees a transaction whose turn was held by a replica that has died.
    Instant lease = clock.instant().plus(deadline.remaining()).plus(UPKEEP_TIME);
    return store.create(
        StateStore.Kind.TRANSACTION_TURN, id, new StateStore.Entry("", Json.object(), lease));
  }

  private boolean isRunning(StateStore.Entry entry) {
    return entry.value().path("state").asText().equals(RUNNING)
        && clock.millis() < entry.value().path("endsAt").asLong()
        && isAllowed(entry);
  }

  private boolean isAllowed(StateStore.Entry entry) {
    return rules
        .rights(entry.owner(), entry.value().path("database").asText())
        .honours(entry.value().path("claim"));
  }

  /** For good, so that it stays aborted if the rules change back. */
  private void endIfForbidden(String id) {
    store
        .get(StateStore.Kind.TRANSACTION, id)
        .filter(entry -> entry.value().path("state").asText().equals(RUNNING) && !isAllowed(entry))
        .ifPresent(_ -> markAborted(id, "the access rules no longer allow it"));
  }

  private void change(String id, ObjectNode fields) {
    store
        .get(StateStore.Kind.TRANSACTION, id)
        .ifPresent(
            entry ->
                store.put(
                    StateStore.Kind.TRANSACTION,
                    id,
                    new StateStore.Entry(
                        entry.owner(),
                        entry.value().deepCopy().setAll(fields),
                        entry.expiresAt())));
  }

  private void markAborted(String id, String because) {
    change(id, Json.object("state", ABORTED, "because", because));
  }

  /**
   * Keeps running transactions from idling out, and aborts the rest. To be called every few
   * seconds.
   */
  public void keepAlive() {
    watched.forEach(
        (id, watch) -> {
          Deadline deadline = Deadline.in(UPKEEP_TIME);
          boolean due = !clock.instant().isBefore(watch.touchedAt().plus(TOUCH_EVERY));
          if ((due || !isRunning(id)) && tryTurn(id, deadline)) {
            try {
              maintain(watch.transaction(), deadline);
            } finally {
              store.take(StateStore.Kind.TRANSACTION_TURN, id);
            }
          }
        });
  }

  private boolean isRunning(String id) {
    return store.get(StateStore.Kind.TRANSACTION, id).filter(this::isRunning).isPresent();
  }

  private void maintain(ServerTransaction transaction, Deadline deadline) {
    String id = transaction.id();
    if (!isRunning(id)) {
      endIfForbidden(id);
      watched.remove(id);
      transaction.abortLater();
      return;
    }
    try {
      transaction.touch(deadline);
      watched.put(id, new Watched(transaction, clock.instant()));
    } catch (Failure e) {
      if (isGone(e)) {
        markAborted(id, "ArangoDB dropped it");
      }
    }
  }

  private static boolean isGone(Failure failure) {
    return failure.errorNumber() == ErrorNumbers.TRANSACTION_NOT_FOUND
        || failure.errorNumber() == ErrorNumbers.TRANSACTION_ABORTED;
  }

  /** Aborts every running transaction that this process has served. */
  public void abortAll(String because) {
    watched.forEach(
        (id, watch) -> {
          if (isRunning(id)) {
            markAborted(id, because);
          }
          watch.transaction().abortLater();
        });
    watched.clear();
  }

  /** One call's sole use of a transaction. */
  public final class Turn implements AutoCloseable {
    private final Database outside;
    private final ServerTransaction transaction;
    private final Set<Right> used = EnumSet.noneOf(Right.class);

    private Turn(Database outside, ServerTransaction transaction) {
      this.outside = outside;
      this.transaction = transaction;
    }

    /**
     * Runs work on the database as the transaction sees it; refuses if the transaction has ended.
     */
    public <T> T join(Function<Database, T> work) {
      requireRunning();
      watched.putIfAbsent(transaction.id(), new Watched(transaction, clock.instant()));
      try {
        return work.apply(outside.within(transaction, this));
      } catch (Failure e) {
        if (isGone(e) && isRunning(transaction.id())) {
          markAborted(transaction.id(), "ArangoDB dropped it");
          throw e.adding("The transaction has ended, and nothing in it was kept.");
        }
        throw e;
      }
    }

    /** Notes rights without which the transaction may not be committed. */
    void uses(Collection<Right> rights) {
      used.addAll(rights);
    }

    <T> T write(Supplier<T> work) {
      // Noted first, so that a replica that dies in mid-write leaves a transaction that cannot be
      // committed.
      markAborted(transaction.id(), "a write in it failed");
      try {
        T result = work.get();
        ObjectNode claim = Rights.adding(entry().value().path("claim"), used);
        change(
            transaction.id(),
            Json.object(
                "state", RUNNING, "because", null, "lastWriteAt", clock.millis(), "claim", claim));
        return result;
      } catch (RuntimeException e) {
        transaction.giveUp(outside.deadline());
        throw e instanceof Failure failure
            ? failure
                .adding(
                    "Transaction " + transaction.id() + " was aborted, and nothing in it was kept.")
                .with("transaction_aborted", true)
            : e;
      }
    }

    /** {@code running}, {@code committed} or {@code aborted}. */
    public String status() {
      StateStore.Entry entry = entry();
      String state = entry.value().path("state").asText();
      if (!isRunning(entry) && !state.equals(COMMITTING)) {
        return state.equals(COMMITTED) ? COMMITTED : ABORTED;
      }
      try {
        String actual = transaction.status(outside.deadline());
        if (!actual.equals(RUNNING)) {
          change(transaction.id(), Json.object("state", actual));
        }
        return actual;
      } catch (Failure e) {
        if (!isGone(e)) {
          throw e;
        }
        if (state.equals(COMMITTING)) {
          throw new Failure(
              FailureCode.WRITE_OUTCOME_UNKNOWN,
              "The commit got no answer and ArangoDB has forgotten the transaction, so its outcome is unknown. Read the affected data to check.",
              e);
        }
        markAborted(transaction.id(), "ArangoDB dropped it");
        return ABORTED;
      }
    }

    /**
     * Commits. Repeating a commit that succeeded succeeds.
     *
     * @param confirmedAt when a person agreed to the commit; a later write voids that
     */
    public void commit(Instant confirmedAt) {
      outside.requireWritable();
      if (status().equals(COMMITTED)) {
        return;
      }
      if (!state().equals(COMMITTING)) {
        requireRunning();
      }
      if (entry().value().path("lastWriteAt").asLong() > confirmedAt.toEpochMilli()) {
        throw new Failure(
            FailureCode.CONFIRMATION_STALE,
            "More was written after the commit was confirmed, so it was not committed. The transaction is still open; ask for a new confirmation.");
      }
      change(transaction.id(), Json.object("state", COMMITTING));
      try {
        transaction.commit(outside.deadline());
      } catch (Failure e) {
        throw e.adding("transaction-status says what became of it.");
      }
      // A commit that arrives just after expiry can answer as if it had succeeded.
      if (!statusAfterCommit().equals(COMMITTED)) {
        throw ended();
      }
    }

    private String statusAfterCommit() {
      try {
        return status();
      } catch (Failure e) {
        throw new Failure(
            FailureCode.WRITE_OUTCOME_UNKNOWN,
            "ArangoDB accepted the commit but could not then be asked whether it took effect, so that is unknown. Check with transaction-status.",
            e);
      }
    }

    /** Aborts. Repeating that succeeds, and so does aborting one that has expired. */
    public void abort() {
      if (state().equals(COMMITTED) || (state().equals(COMMITTING) && status().equals(COMMITTED))) {
        throw ended();
      }
      if (state().equals(COMMITTING)) {
        // The commit may still be on its way, so only ArangoDB's answer settles which wins.
        transaction.abort(outside.deadline());
      }
      if (!state().equals(ABORTED)) {
        markAborted(transaction.id(), "you aborted it");
      }
      transaction.giveUp(outside.deadline());
    }

    private void requireRunning() {
      if (!isRunning(entry())) {
        endIfForbidden(transaction.id());
        throw ended();
      }
    }

    private Failure ended() {
      String name = "Transaction " + transaction.id();
      return switch (state()) {
        case COMMITTED ->
            Failure.ofArango(
                ErrorNumbers.TRANSACTION_DISALLOWED_OPERATION,
                400,
                name + " is committed already.");
        case COMMITTING ->
            Failure.ofArango(
                ErrorNumbers.TRANSACTION_DISALLOWED_OPERATION,
                400,
                name + " was sent its commit; transaction-status gives the outcome.");
        default ->
            Failure.ofArango(
                ErrorNumbers.TRANSACTION_ABORTED,
                410,
                "%s was aborted, because %s. Nothing in it was kept."
                    .formatted(
                        name,
                        requireNonNullElse(
                            entry().value().path("because").textValue(), "it expired")));
      };
    }

    private String state() {
      return entry().value().path("state").asText();
    }

    private StateStore.Entry entry() {
      return owned(outside.caller(), transaction.id());
    }

    @Override
    public void close() {
      try {
        store.take(StateStore.Kind.TRANSACTION_TURN, transaction.id());
      } catch (Failure _) {
        // The call's own outcome matters more, and the turn's lease runs out by itself.
      }
    }
  }
}
