package io.arangomcp.tools.collection;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.Names;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.gate.Category;
import io.arangomcp.gate.Concern;
import io.arangomcp.gate.LimitClass;
import io.arangomcp.gate.Operation;
import io.arangomcp.gate.Risk;
import io.arangomcp.gate.Scope;
import io.arangomcp.gate.SharedArgument;
import io.arangomcp.gate.Tool;
import io.arangomcp.tools.Missing;
import java.util.List;

/** Drops a collection. */
public final class DeleteCollection {
  record Arguments(String collectionName) {
    Arguments {
      Names.userCollection(collectionName);
    }
  }

  public static final Tool<?> TOOL =
      Tool.named("delete-collection", Arguments.class)
          .purpose("Drop a collection with all its documents and indexes. This cannot be undone.")
          .policy(
              Category.COLLECTION,
              Operation.ADMIN,
              Risk.CRITICAL,
              Scope.DATABASE,
              LimitClass.CONTROL)
          .takes(SharedArgument.DATABASE_NAME)
          .confirmed(Concern.lasting("it drops a collection with all its documents"))
          .runs((call, arguments) -> drop(call.database(), arguments.collectionName()));

  private DeleteCollection() {}

  private static JsonNode drop(Database database, String name) {
    Missing.checkingCollection(
        database,
        name,
        () -> database.define(List.of(name), Request.delete("_api", "collection", name)));
    return Json.object("status", "Collection " + Json.quote(name) + " was dropped.");
  }
}
