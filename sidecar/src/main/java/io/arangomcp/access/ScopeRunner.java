package io.arangomcp.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.arango.ServerTransaction;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.util.function.Function;

/**
 * Opens a {@link WriteScope} and ends it.
 *
 * <p>A scope joins the caller's open transaction, begins one of its own, or, for a single request,
 * needs none. If its work throws, the transaction is aborted, the caller's included, because
 * ArangoDB would keep whatever a failed operation had written so far. Only a commit, or a write
 * outside any transaction, can have an unknown outcome. Under a cap, an approval or a rehearsal
 * there is always a transaction, and the terms are checked last thing before the commit.
 */
final class ScopeRunner {
  /** ArangoDB's default of 15 minutes would hold a request long after its call has ended. */
  static final int LOCK_TIMEOUT_SECONDS = 10;

  private ScopeRunner() {}

  static <T> T run(
      Database database,
      Locks locks,
      ObjectNode options,
      boolean needsTransaction,
      Function<WriteScope, T> work) {
    database.requireWritable();
    database.check(locks);
    WriteTerms terms = database.terms();
    Changes enclosing = terms.scope();
    if (enclosing != null && database.isInTransaction()) {
      return work.apply(new WriteScope(database, enclosing));
    }
    OpenTransactions.Turn turn = database.turn();
    if (turn != null) {
      return turn.write(changes -> checked(database, changes, work));
    }
    if (needsTransaction || terms.areStrict() || database.rights().hidesCollections()) {
      return inOwnTransaction(database, locks, options, work);
    }
    Changes changes = new Changes();
    try {
      return work.apply(new WriteScope(database, changes));
    } finally {
      terms.committed(database.name(), changes);
    }
  }

  /** A script can catch the refusal of one write, so the cap is checked once more at the end. */
  private static <T> T checked(Database database, Changes changes, Function<WriteScope, T> work) {
    T result = work.apply(new WriteScope(database, changes));
    database.terms().requireWithinCap(changes.total());
    return result;
  }

  private static <T> T inOwnTransaction(
      Database database, Locks locks, ObjectNode options, Function<WriteScope, T> work) {
    WriteTerms terms = database.terms();
    Rehearsal rehearsal = terms.rehearsal();
    if (rehearsal != null && rehearsal.isPreview() && !locks.exclusive().isEmpty()) {
      throw rehearsal.obstruct("it takes an exclusive lock, which would stall other writers");
    }
    ServerTransaction transaction =
        database.begin(locks, Json.object("lockTimeout", LOCK_TIMEOUT_SECONDS).setAll(options));
    Changes changes = new Changes();
    T result;
    try {
      result = checked(database.within(transaction, null), changes, work);
      database.deadline().check();
      if (rehearsal == null) {
        terms.requireApproved(changes);
      }
    } catch (RuntimeException e) {
      transaction.giveUp(database.deadline());
      throw e instanceof Failure failure ? failure.adding(whatStays(terms)) : e;
    }
    if (rehearsal != null) {
      transaction.giveUp(database.deadline());
      rehearsal.add(database, changes);
      return result;
    }
    try {
      transaction.commit(database.deadline());
    } catch (Failure e) {
      transaction.abortLater();
      throw e;
    }
    terms.committed(database.name(), changes);
    return result;
  }

  private static String whatStays(WriteTerms terms) {
    long earlier = terms.tally().committed.total();
    return earlier == 0
        ? "Nothing was changed."
        : "This step changed nothing; the %d documents that the call wrote before it stay."
            .formatted(earlier);
  }
}
