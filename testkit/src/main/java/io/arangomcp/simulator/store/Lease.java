package io.arangomcp.simulator.store;

import io.arangomcp.simulator.auth.Caller;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The use of a transaction by one request or cursor. If the transaction is the lease's own, {@link
 * #succeed} commits it and closing without that aborts it. A borrowed one just goes on.
 */
public final class Lease implements AutoCloseable {
  private final Transaction transaction;
  private final Runnable onSuccess;
  private final Runnable onClose;
  private final AtomicBoolean closed = new AtomicBoolean();

  Lease(Transaction transaction, Runnable onSuccess, Runnable onClose) {
    this.transaction = transaction;
    this.onSuccess = onSuccess;
    this.onClose = onClose;
  }

  public static Lease standalone(Database database, Caller caller) {
    Transaction transaction = Transaction.standalone(database, caller);
    return new Lease(transaction, transaction::commit, transaction::close);
  }

  /** A lease on a transaction that someone else will end. */
  public static Lease borrowed(Transaction transaction) {
    return new Lease(transaction, () -> {}, () -> {});
  }

  public Transaction transaction() {
    return transaction;
  }

  public void succeed() {
    onSuccess.run();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      onClose.run();
    }
  }
}
