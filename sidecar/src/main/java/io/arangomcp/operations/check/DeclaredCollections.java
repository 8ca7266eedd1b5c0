package io.arangomcp.operations.check;

import io.arangomcp.common.Json;
import java.util.Set;

/**
 * The collections that a script's transaction declares.
 *
 * @param readsOthers whether it may also read collections that it does not declare
 */
public record DeclaredCollections(Set<String> read, Set<String> written, boolean readsOthers) {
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
    if (!readsOthers && !writes(collection) && !read.contains(collection)) {
      findings.add(
          position,
          Rule.UNDECLARED_COLLECTION,
          "Collection " + Json.quote(collection) + " is read, but not declared.",
          "Add it to read, or allow implicit reads.");
    }
  }

  private boolean writes(String collection) {
    return written.contains(collection);
  }
}
