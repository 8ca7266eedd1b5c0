package io.arangomcp.access.write;

import io.arangomcp.access.rules.Rights;
import java.util.Optional;
import java.util.Set;

/** Whether the caller could take a change back. */
public interface UndoOffer {
  /** The operator's choice, with which nobody is asked about a write for being final. */
  UndoOffer SWITCHED_OFF = (_, _, _) -> Optional.of("undo is switched off");

  /** Why not, for a change that has these kinds of write beside its inserts. */
  Optional<String> withheld(Rights rights, Set<DocumentChange.Kind> kinds, boolean dropsCollection);
}
