package io.arangomcp.tools.identity;

import static io.arangomcp.tools.Shapes.status;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.rules.Names;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each user may do in each database and collection. */
public final class PermissionTools {
  static final String DATABASE = "A database, or * for the default of all.";
  static final String COLLECTION =
      "A collection, or * for the default of all. Omit for the database itself.";

  record Target(
      String username,
      @Doc(DATABASE) String databaseName,
      @Doc(COLLECTION) @Nullable String collectionName) {
    Target {
      UserTools.checked(username);
      Names.checked("database", databaseName);
      if (collectionName != null) {
        Names.checked("collection", collectionName);
      }
    }

    Request request(String method) {
      return collectionName == null
          ? Request.of(method, "_api", "user", username, "database", databaseName)
          : Request.of(method, "_api", "user", username, "database", databaseName, collectionName);
    }

    String place() {
      return (collectionName == null ? "" : "collection " + Json.quote(collectionName) + " of ")
          + "database "
          + Json.quote(databaseName);
    }
  }

  record Grant(
      String username,
      @OneOf({"rw", "ro", "none"}) String permission,
      @Doc(DATABASE) String databaseName,
      @Doc(COLLECTION) @Nullable String collectionName) {
    Target target() {
      return new Target(username, databaseName, collectionName);
    }
  }

  public static final List<Tool<?>> ALL =
      List.of(
          UserTools.reading(Tool.named("list-permissions", UserTools.Named.class), Reach.USER)
              .purpose(
                  "List a user's stored grants on every database and collection. \"undefined\" means that a default applies.")
              .runs((call, arguments) -> list(call, arguments.username())),
          UserTools.reading(Tool.named("get-permission", Target.class), Reach.USER)
              .purpose(
                  "Get the access that a user really has to one database or collection: rw, ro or none.")
              .runs(PermissionTools::get),
          Tool.named("grant-permission", Grant.class)
              .purpose(
                  "Set a user's access to a database or collection. A grant of none needs a person's confirmation.")
              .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.USER, LimitClass.CONTROL)
              .confirmedIf(
                  grant -> grant.permission().equals("none"),
                  Concern.lasting("a grant of none locks a user out"))
              .runs(PermissionTools::grant),
          Tool.named("revoke-permission", Target.class)
              .purpose(
                  "Remove a user's stored grant on a database or collection, so that the default applies.")
              .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.USER, LimitClass.CONTROL)
              .confirmed(Concern.lasting("it takes away a user's grant"))
              .runs(PermissionTools::revoke));

  private PermissionTools() {}

  private static JsonNode list(Call call, String username) {
    Request request = Request.get("_api", "user", username, "database").parameter("full", true);
    JsonNode permissions = UserTools.system(call).inspect(request).path("result");
    return Json.object("username", username, "permissions", permissions);
  }

  private static JsonNode get(Call call, Target target) {
    return Json.objectWithoutNulls(
        "username", target.username(),
        "database", target.databaseName(),
        "collection", target.collectionName(),
        "permission", UserTools.system(call).inspect(target.request("GET")).path("result"));
  }

  private static JsonNode grant(Call call, Grant grant) {
    Target target = grant.target();
    UserTools.system(call)
        .administer(target.request("PUT").body(Json.object("grant", grant.permission())));
    return status(
        "User %s was granted %s on %s."
            .formatted(Json.quote(grant.username()), grant.permission(), target.place()));
  }

  private static JsonNode revoke(Call call, Target target) {
    UserTools.system(call).administer(target.request("DELETE"));
    return status(
        "User %s has no grant of its own on %s any more. A default may still give it access; get-permission tells."
            .formatted(Json.quote(target.username()), target.place()));
  }
}
