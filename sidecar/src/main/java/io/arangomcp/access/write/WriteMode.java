package io.arangomcp.access.write;

import io.arangomcp.access.rules.Right;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Function;

/** What becomes of a scope's writes when its work is done. */
public sealed interface WriteMode {
  /** They are committed. */
  record Commit(Optional<Consent> consent) implements WriteMode {}

  /** They are noted, and aborted. */
  record Rehearse(Rehearsal notes) implements WriteMode {}

  /** They stay in the caller's open transaction, until a later call ends it. */
  non-sealed interface Join extends WriteMode {
    /** The work adds what it writes to what the transaction has changed so far. */
    <T> T write(Function<Changes, T> work);

    /** Notes rights without which the transaction may not be committed. */
    void uses(Collection<Right> rights);
  }
}
