package io.arangomcp.operations.check;

import io.arangomcp.access.Locks;
import io.arangomcp.common.Json;

/**
 * The collections that a script's transaction declares.
 *
 * @param readsOthers whether it may also read collections that it does not declare
 */
public record DeclaredCollections(Locks locks, boolean readsOthers) {
  void requireWrite(String collection, int position, Findings findings) {
    if (!writes(collection)) {
      findings.add(
          position,
          Rule.UNDECLARED_COLLECTION,
          "Collection " + Json.quote(collection) + " is written, but not declared for writing.",
          "Add it to write.");
    }
  }

  void requireRead(String collection, int position, Findings findings) {
    if (!readsOthers && !writes(collection) && !locks.read().contains(collection)) {
      findings.add(
          position,
          Rule.UNDECLARED_COLLECTION,
          "Collection " + Json.quote(collection) + " is read, but not declared.",
          "Add it to read, or allow implicit reads.");
    }
  }

  private boolean writes(String collection) {
    return locks.write().contains(collection) || locks.exclusive().contains(collection);
  }
}
