package io.arangomcp.tools.database;

import static io.arangomcp.tools.Checks.require;
import static io.arangomcp.tools.Checks.unless;
import static io.arangomcp.tools.Shapes.status;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.Names;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Shapes;
import java.util.List;
import java.util.Map;

/** The databases of the server. */
public final class DatabaseTools {
  private static final String SYSTEM = "_system";
  private static final Map<String, String> INFO =
      Shapes.names("isSystem=system replicationFactor writeConcern replicationVersion");

  record Named(String databaseName) {
    Named {
      Names.checked("database", databaseName);
    }
  }

  public static final List<Tool<?>> ALL =
      List.of(
          Tool.named("list-databases", Tool.NoArguments.class)
              .purpose("List the databases that you can use.")
              .reads(Category.DATABASE, Reach.SERVER)
              .is(Trait.IN_RAG)
              .lists("databases", (call, _) -> call.database().server().databaseNames()),
          Tool.named("get-database-info", Tool.NoArguments.class)
              .purpose("Get a database's name, id and cluster defaults.")
              .inspects(Category.DATABASE, Reach.DATABASE)
              .runs((call, _) -> info(call.database())),
          Tool.named("create-database", Named.class)
              .purpose("Create an empty database. If it exists already, it is left as it is.")
              .policy(Category.DATABASE, Effect.ADMIN, Risk.HIGH, Reach.SERVER, LimitClass.CONTROL)
              .is(Trait.ADDITIVE)
              .runs((call, given) -> create(call.database(SYSTEM), given.databaseName())),
          Tool.named("delete-database", Named.class)
              .purpose("Drop a database with everything in it. This cannot be undone.")
              .policy(
                  Category.DATABASE, Effect.ADMIN, Risk.CRITICAL, Reach.SERVER, LimitClass.CONTROL)
              .checks((_, given) -> refuseSystem(given.databaseName()))
              .confirmed(Concern.lasting("it drops a database with everything in it"))
              .runs((call, given) -> drop(call.database(SYSTEM), given.databaseName())));

  private DatabaseTools() {}

  private static JsonNode info(Database database) {
    JsonNode info = database.inspect(Request.get("_api", "database", "current")).path("result");
    return Json.object(
        "database_info", Shapes.renamed(info, INFO), "database_name", database.name());
  }

  private static JsonNode create(Database system, String name) {
    String subject = "Database " + Json.quote(name);
    Request request = Request.post("_api", "database").body(Json.object("name", name));
    if (name.equals(SYSTEM)
        || unless(() -> system.administer(request), ErrorNumbers.DUPLICATE_NAME).isEmpty()) {
      return status(subject + " exists already, and was left as it is.");
    }
    return status(subject + " was created.").put("success", true);
  }

  private static void refuseSystem(String name) {
    require(!name.equals(SYSTEM), "The database _system can never be dropped.");
  }

  private static JsonNode drop(Database system, String name) {
    Request request = Request.delete("_api", "database", name);
    require(
        unless(() -> system.administer(request), ErrorNumbers.DATABASE_NOT_FOUND).isPresent(),
        "There is no database " + Json.quote(name) + ". Nothing was changed.");
    return Json.object("status", "Database " + Json.quote(name) + " was dropped.", "success", true);
  }
}
