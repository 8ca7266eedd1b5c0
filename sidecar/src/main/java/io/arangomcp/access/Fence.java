package io.arangomcp.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.ServerTransaction;
import io.arangomcp.common.Failure;
import java.util.List;

/**
 * A transaction in which ArangoDB itself refuses every collection but the caller's visible ones,
 * however a query comes by its name.
 */
final class Fence {
  private Fence() {}

  static ServerTransaction begin(Database database, Locks locks, ObjectNode options) {
    try {
      return beginOnce(database, locks, options);
    } catch (Failure e) {
      if (e.errorNumber() != ErrorNumbers.COLLECTION_OR_VIEW_NOT_FOUND) {
        throw e;
      }
      // A collection that has nothing to do with the call may have been dropped since the listing.
      return beginOnce(database, locks, options);
    }
  }

  private static ServerTransaction beginOnce(Database database, Locks locks, ObjectNode options) {
    // A caller who asks for fewer gets fewer. Views are left out: declaring one would declare its
    // collections, and a view over declared collections can be used anyway.
    boolean wantsAll = options.path("allowImplicit").asBoolean(true);
    List<String> readable =
        database.collections().stream()
            .map(collection -> collection.path("name").asText())
            .filter(name -> !name.startsWith("_") && (wantsAll || locks.read().contains(name)))
            .toList();
    ObjectNode request = options.deepCopy().put("allowImplicit", false);
    request.set("collections", Locks.of(readable, locks.write(), locks.exclusive()).toJson());
    return ServerTransaction.begin(
        database.client(), database.name(), request, database.deadline());
  }
}
