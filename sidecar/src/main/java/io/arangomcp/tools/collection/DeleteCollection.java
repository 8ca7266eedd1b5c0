package io.arangomcp.tools.collection;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Tool;

/** Drops a collection. */
public final class DeleteCollection {
  record Arguments(CollectionName collectionName) {}

  public static final Tool<?> TOOL =
      Tool.named("delete-collection", Arguments.class)
          .purpose("Drop a collection with all its documents and indexes. This cannot be undone.")
          .policy(
              Category.COLLECTION, Effect.ADMIN, Risk.CRITICAL, Reach.DATABASE, LimitClass.CONTROL)
          .takes(SharedArgument.DATABASE_NAME)
          .confirmed(Concern.lasting("it drops a collection with all its documents"))
          .runs((call, arguments) -> drop(call.database(), arguments.collectionName()));

  private DeleteCollection() {}

  private static JsonNode drop(Database database, CollectionName name) {
    database.administer(Request.delete("_api", "collection", name));
    return Json.object("status", "Collection " + Json.quote(name) + " was dropped.");
  }
}
