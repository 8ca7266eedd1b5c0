package io.arangomcp.operations;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Locks;
import io.arangomcp.operations.check.DeclaredCollections;

/**
 * A JavaScript transaction that a caller wrote.
 *
 * @param options for the transaction, under ArangoDB's names, such as {@code waitForSync}
 * @param resultBytes the largest result that can be delivered; a larger one aborts the transaction
 */
public record AdHocScript(
    String function, JsonNode params, Locks locks, ObjectNode options, int resultBytes) {
  DeclaredCollections declared() {
    return new DeclaredCollections(locks, options.path("allowImplicit").asBoolean(true));
  }
}
