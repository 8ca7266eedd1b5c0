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
    if (!written.contains(collection)) {
      String message =
          "Collection " + Json.quote(collection) + " is written, but not declared for writing.";
      findings.add(position, Rule.UNDECLARED_COLLECTION, message, "Add it to write.");
    }
  }

  void requireRead(String collection, int position, Findings findings) {
    if (!readsOthers && !written.contains(collection) && !read.contains(collection)) {
      String message = "Collection " + Json.quote(collection) + " is read, but not declared.";
      String remedy = "Add it to read, or allow implicit reads.";
      findings.add(position, Rule.UNDECLARED_COLLECTION, message, remedy);
    }
  }
}
