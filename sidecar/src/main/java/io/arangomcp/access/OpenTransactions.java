package io.arangomcp.access;

import static io.arangomcp.access.TransactionRecords.ABORTED;
import static io.arangomcp.access.TransactionRecords.COMMITTED;
import static io.arangomcp.access.TransactionRecords.COMMITTING;
import static io.arangomcp.access.TransactionRecords.RUNNING;
import static io.arangomcp.access.TransactionRecords.WRITING;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.AccessRules;
import io.arangomcp.access.rules.Right;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.ServerTransaction;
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
import java.util.function.Function;

/**
 * The stream transactions that callers hold open from one call to the next.
 *
 * <p>ArangoDB tells transactions apart by database user only, and serves one request of each at a
 * time. So each has a record that names its actor, and calls take turns. Only a transaction whose
 * record says that it is running is ever committed; a write changes the record before anything
 * else.
 */
public final class OpenTransactions {
  private static final Duration TURN_RETRY = Duration.ofMillis(10);

  private final TransactionRecords records;
  private final TransactionUpkeep upkeep;
  private final InstantSource clock;
  private final Duration lifetime;
  private final int maximumOpen;

  public OpenTransactions(
      StateStore store, AccessRules rules, Settings settings, InstantSource clock) {
    this.records = new TransactionRecords(store, rules, clock);
    this.upkeep = new TransactionUpkeep(records, clock);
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
    records.forgetOldest(actor);
    ServerTransaction transaction = database.begin(locks, options);
    try {
      records.add(transaction.id(), database, locks, lifetime);
      // Others may have begun meanwhile.
      requireRoom(actor, 0);
    } catch (Failure e) {
      transaction.abortLater();
      records.remove(transaction.id());
      throw e;
    }
    upkeep.watch(transaction);
    return transaction.id();
  }

  private void requireRoom(String actor, int more) {
    int open = records.open(actor).size() + more;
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
    return records.open(database.caller().actor()).entrySet().stream()
        .filter(open -> open.getValue().equals(database.name()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The database that the caller's transaction was begun in. */
  public String databaseOf(Caller caller, String id) {
    return TransactionRecords.database(records.owned(caller, id));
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
    while (!records.tryTurn(id, database.deadline())) {
      database.deadline().pause(TURN_RETRY);
    }
    return new Turn(database, transaction);
  }

  /**
   * Keeps running transactions from idling out, and aborts the rest. To be called every few
   * seconds.
   */
  public void keepAlive() {
    upkeep.keepAlive();
  }

  /** Aborts every running transaction that this process has served. */
  public void abortAll(String because) {
    upkeep.abortAll(because);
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
      upkeep.watch(transaction);
      try {
        long cap = entry().value().path("cap").asLong();
        return work.apply(outside.under(outside.terms().atMost(cap)).within(transaction, this));
      } catch (Failure e) {
        if (records.endIfGone(transaction.id(), e)) {
          throw e.adding("The transaction has ended, and nothing in it was kept.");
        }
        throw e;
      }
    }

    /** Notes rights without which the transaction may not be committed. */
    void uses(Collection<Right> rights) {
      used.addAll(rights);
    }

    /** The work adds what it writes to what the transaction has changed so far. */
    <T> T write(Function<Changes, T> work) {
      Changes changes = changes();
      // Noted first, so that a replica that dies in mid-write leaves a transaction that cannot be
      // committed.
      records.change(
          transaction.id(), Json.object("state", WRITING, "because", "a write in it failed"));
      try {
        T result = work.apply(changes);
        StateStore.Entry entry = entry();
        records.keepChanges(transaction.id(), entry, changes);
        ObjectNode claim = Rights.adding(entry.value().path("claim"), used);
        records.change(
            transaction.id(),
            Json.object(
                "state", RUNNING, "because", null, "lastWriteAt", clock.millis(), "claim", claim));
        return result;
      } catch (RuntimeException e) {
        transaction.giveUp(outside.deadline());
        noteFailedWrite();
        throw e instanceof Failure failure
            ? failure
                .adding(
                    "Transaction " + transaction.id() + " was aborted, and nothing in it was kept.")
                .with("transaction_aborted", true)
            : e;
      }
    }

    private Changes changes() {
      return records.changes(transaction.id(), entry());
    }

    /** Hands the changes to the call, once, for its undo record. */
    private void settle(Changes changes) {
      outside.terms().committed(outside.name(), changes);
      records.forgetChanges(transaction.id());
    }

    private void noteFailedWrite() {
      try {
        records.change(transaction.id(), Json.object("state", ABORTED));
      } catch (Failure _) {
        // The record still says that the write never finished, which rules out a commit as well.
      }
    }

    /** {@code running}, {@code committed} or {@code aborted}. */
    public String status() {
      StateStore.Entry entry = entry();
      String state = TransactionRecords.state(entry);
      if (!records.isRunning(entry) && !state.equals(COMMITTING)) {
        releaseIfLapsed();
        return state.equals(COMMITTED) ? COMMITTED : ABORTED;
      }
      try {
        String actual = transaction.status(outside.deadline());
        if (!actual.equals(RUNNING)) {
          records.change(transaction.id(), Json.object("state", actual));
        }
        return actual;
      } catch (Failure e) {
        if (!TransactionRecords.isGone(e)) {
          throw e;
        }
        if (state.equals(COMMITTING)) {
          throw new Failure(
              FailureCode.WRITE_OUTCOME_UNKNOWN,
              "The commit got no answer and ArangoDB has forgotten the transaction, so its outcome is unknown. Read the affected data to check.",
              e);
        }
        records.markAborted(transaction.id(), "ArangoDB dropped it");
        return ABORTED;
      }
    }

    /**
     * Commits. Repeating a commit that succeeded succeeds. In a rehearsal it only notes all that
     * the transaction has changed, and leaves it open.
     *
     * @param confirmedAt when a person agreed to the commit; a later write voids that
     */
    public void commit(Instant confirmedAt) {
      outside.requireWritable();
      Rehearsal rehearsal = outside.terms().rehearsal();
      if (rehearsal != null) {
        requireRunning();
        rehearsal.add(outside, changes());
        return;
      }
      if (status().equals(COMMITTED)) {
        // An earlier commit may have gone through without its caller hearing of it.
        records.keptChanges(transaction.id()).ifPresent(this::settle);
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
      Changes changes = changes();
      outside.terms().requireWithinCap(changes.total());
      outside.terms().requireApproved(changes);
      records.change(transaction.id(), Json.object("state", COMMITTING));
      try {
        transaction.commit(outside.deadline());
      } catch (Failure e) {
        throw e.adding("transaction-status says what became of it.");
      }
      // A commit that arrives just after expiry can answer as if it had succeeded.
      if (!statusAfterCommit().equals(COMMITTED)) {
        throw ended();
      }
      settle(changes);
      upkeep.forget(transaction);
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
        records.markAborted(transaction.id(), "you aborted it");
      }
      records.forgetChanges(transaction.id());
      if (transaction.giveUp(outside.deadline())) {
        upkeep.forget(transaction);
      }
    }

    private void requireRunning() {
      if (!records.isRunning(entry())) {
        releaseIfLapsed();
        records.endIfForbidden(transaction.id());
        throw ended();
      }
    }

    /** A caller who hears that it is over will write elsewhere before upkeep frees its locks. */
    private void releaseIfLapsed() {
      if (state().equals(RUNNING)) {
        transaction.giveUp(outside.deadline());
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
      return TransactionRecords.state(entry());
    }

    private StateStore.Entry entry() {
      return records.owned(outside.caller(), transaction.id());
    }

    @Override
    public void close() {
      records.endTurn(transaction.id());
    }
  }
}
