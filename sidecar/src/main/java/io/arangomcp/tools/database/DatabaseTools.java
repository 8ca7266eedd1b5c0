package io.arangomcp.tools.database;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.Names;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Shapes;
import java.util.List;
import java.util.Map;

/** The databases of the server. */
public final class DatabaseTools {
  private static final String SYSTEM = "_system";
  private static final Map<String, String> INFO =
      Map.of(
          "isSystem", "system",
          "replicationFactor", "replication_factor",
          "writeConcern", "write_concern",
          "replicationVersion", "replication_version");

  record Named(String databaseName) {
    Named {
      Names.checked("database", databaseName);
    }
  }

  private static final Tool<?> LIST =
      Tool.named("list-databases", Tool.NoArguments.class)
          .purpose("List the databases that you can use.")
          .reads(Category.DATABASE, Reach.SERVER)
          .pages("databases")
          .is(Trait.IN_RAG)
          .runs((call, _) -> Json.object("databases", call.database().server().databaseNames()));

  private static final Tool<?> GET_INFO =
      Tool.named("get-database-info", Tool.NoArguments.class)
          .purpose("Get a database's name, id and cluster defaults.")
          .reads(Category.DATABASE, Reach.DATABASE)
          .takes(SharedArgument.DATABASE_NAME)
          .runs((call, _) -> info(call.database()));

  private static final Tool<?> CREATE =
      Tool.named("create-database", Named.class)
          .purpose("Create an empty database. If it exists already, it is left as it is.")
          .policy(Category.DATABASE, Effect.ADMIN, Risk.HIGH, Reach.SERVER, LimitClass.CONTROL)
          .is(Trait.ADDITIVE)
          .runs((call, arguments) -> create(call.database(SYSTEM), arguments.databaseName()));

  private static final Tool<?> DELETE =
      Tool.named("delete-database", Named.class)
          .purpose("Drop a database with everything in it. This cannot be undone.")
          .policy(Category.DATABASE, Effect.ADMIN, Risk.CRITICAL, Reach.SERVER, LimitClass.CONTROL)
          .checks((_, arguments) -> refuseSystem(arguments.databaseName()))
          .confirmed(Concern.lasting("it drops a database with everything in it"))
          .runs((call, arguments) -> drop(call.database(SYSTEM), arguments.databaseName()));

  public static final List<Tool<?>> ALL = List.of(LIST, GET_INFO, CREATE, DELETE);

  private DatabaseTools() {}

  private static JsonNode info(Database database) {
    JsonNode info = database.inspect(Request.get("_api", "database", "current")).path("result");
    return Json.object(
        "database_info", Shapes.renamed(info, INFO), "database_name", database.name());
  }

  private static JsonNode create(Database system, String name) {
    String subject = "Database " + Json.quote(name);
    JsonNode exists = Json.object("status", subject + " exists already, and was left as it is.");
    if (name.equals(SYSTEM)) {
      return exists;
    }
    try {
      system.administer(Request.post("_api", "database").body(Json.object("name", name)));
      return Json.object("status", subject + " was created.", "success", true);
    } catch (Failure e) {
      if (e.errorNumber() != ErrorNumbers.DUPLICATE_NAME) {
        throw e;
      }
      return exists;
    }
  }

  private static void refuseSystem(String name) {
    if (name.equals(SYSTEM)) {
      throw Failure.ofTool("The database _system can never be dropped.");
    }
  }

  private static JsonNode drop(Database system, String name) {
    try {
      system.administer(Request.delete("_api", "database", name));
    } catch (Failure e) {
      throw e.errorNumber() == ErrorNumbers.DATABASE_NOT_FOUND
          ? Failure.ofTool("There is no database " + Json.quote(name) + ". Nothing was changed.")
          : e;
    }
    return Json.object("status", "Database " + Json.quote(name) + " was dropped.", "success", true);
  }
}
