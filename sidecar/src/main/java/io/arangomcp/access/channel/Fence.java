package io.arangomcp.access.channel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.ServerTransaction;
import io.arangomcp.common.Failure;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * A transaction in which ArangoDB itself refuses every collection but the caller's visible ones,
 * however a query comes by its name.
 */
final class Fence {
  private Fence() {}

  static ServerTransaction begin(Channel channel, Locks locks, ObjectNode options) {
    try {
      return beginOnce(channel, locks, options);
    } catch (Failure e) {
      if (e.errorNumber() != ErrorNumbers.COLLECTION_OR_VIEW_NOT_FOUND) {
        throw e;
      }
      // A collection that has nothing to do with the call may have been dropped since the listing.
      return beginOnce(channel, locks, options);
    }
  }

  private static ServerTransaction beginOnce(Channel channel, Locks locks, ObjectNode options) {
    // A caller who asks for fewer gets fewer. Views are left out: declaring one would declare its
    // collections, and a view over declared collections can be used anyway.
    Set<CollectionName> readable = new LinkedHashSet<>(locks.read());
    if (options.path("allowImplicit").asBoolean(true)) {
      readable.addAll(channel.userCollections());
    }
    return channel.declare(
        Locks.of(readable, locks.write(), locks.exclusive()),
        options.deepCopy().put("allowImplicit", false));
  }
}
