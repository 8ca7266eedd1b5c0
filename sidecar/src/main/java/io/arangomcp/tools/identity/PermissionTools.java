package io.arangomcp.tools.identity;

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
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import java.util.List;
import java.util.Optional;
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

  private static final Tool<?> LIST =
      Tool.named("list-permissions", UserTools.Named.class)
          .purpose(
              "List a user's stored grants on every database and collection. \"undefined\" means that a default applies.")
          .policy(Category.IDENTITY, Effect.ADMIN, Risk.MEDIUM, Reach.USER, LimitClass.STANDARD)
          .is(Trait.ADDITIVE)
          .runs((call, arguments) -> list(call, arguments.username()));

  private static final Tool<?> GET =
      Tool.named("get-permission", Target.class)
          .purpose(
              "Get the access that a user really has to one database or collection: rw, ro or none.")
          .policy(Category.IDENTITY, Effect.ADMIN, Risk.MEDIUM, Reach.USER, LimitClass.STANDARD)
          .is(Trait.ADDITIVE)
          .runs(PermissionTools::get);

  private static final Tool<?> GRANT =
      Tool.named("grant-permission", Grant.class)
          .purpose(
              "Set a user's access to a database or collection. A grant of none needs a person's confirmation.")
          .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.USER, LimitClass.CONTROL)
          .confirmedWhen(
              (_, grant) ->
                  grant.permission().equals("none")
                      ? Optional.of(Concern.lasting("a grant of none locks a user out"))
                      : Optional.empty())
          .runs(PermissionTools::grant);

  private static final Tool<?> REVOKE =
      Tool.named("revoke-permission", Target.class)
          .purpose(
              "Remove a user's stored grant on a database or collection, so that the default applies.")
          .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.USER, LimitClass.CONTROL)
          .confirmed(Concern.lasting("it takes away a user's grant"))
          .runs(PermissionTools::revoke);

  public static final List<Tool<?>> ALL = List.of(LIST, GET, GRANT, REVOKE);

  private PermissionTools() {}

  private static JsonNode list(Call call, String username) {
    Request request = Request.get("_api", "user", username, "database").parameter("full", true);
    return Json.object(
        "username",
        username,
        "permissions",
        UserTools.system(call).inspect(request).path("result"));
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
    return Json.object(
        "status",
        "User %s was granted %s on %s."
            .formatted(Json.quote(grant.username()), grant.permission(), target.place()));
  }

  private static JsonNode revoke(Call call, Target target) {
    UserTools.system(call).administer(target.request("DELETE"));
    return Json.object(
        "status",
        "User %s has no grant of its own on %s any more. A default may still give it access; get-permission tells."
            .formatted(Json.quote(target.username()), target.place()));
  }
}
