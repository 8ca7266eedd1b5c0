package io.arangomcp.tools.identity;

import static io.arangomcp.tools.Checks.require;
import static io.arangomcp.tools.Shapes.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.Names;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.config.Login;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.KeepsEmpty;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Shapes;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** ArangoDB's user accounts, and what each may do in each database and collection. */
public final class IdentityTools {
  static final String DATABASE = "A database, or * for the default of all.";
  static final String COLLECTION =
      "A collection, or * for the default of all. Omit for the database itself.";

  record Named(String username) {
    Named {
      checked(username);
    }
  }

  record Account(
      String username,
      @KeepsEmpty @Nullable String password,
      @Doc("Whether the user can log in.") @Nullable Boolean active,
      @Doc("Any data to keep with the account.") @Nullable ObjectNode extra) {
    Account {
      checked(username);
    }

    ObjectNode body() {
      return Json.objectWithoutNulls("passwd", password, "active", active, "extra", extra);
    }

    @Override
    public String toString() {
      return username;
    }
  }

  record Target(
      String username,
      @Doc(DATABASE) String databaseName,
      @Doc(COLLECTION) @Nullable String collectionName) {
    Target {
      checked(username);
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
          reading(Tool.named("list-users", Tool.NoArguments.class), Reach.SERVER)
              .purpose("List ArangoDB's user accounts.")
              .lists("users", (call, _) -> list(call)),
          reading(Tool.named("get-user", Named.class), Reach.SERVER)
              .purpose("Get one user account. list-permissions gives what it may do.")
              .answers("user", IdentityTools::get),
          Tool.named("create-user", Account.class)
              .purpose(
                  "Create a user account. It has no access until grant-permission gives it some.")
              .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.SERVER, LimitClass.CONTROL)
              .is(Trait.ADDITIVE)
              .runs(IdentityTools::create),
          Tool.named("update-user", Account.class)
              .purpose(
                  "Change a user's password, active flag or extra data. Another user's password, or deactivating anyone, needs a person's confirmation.")
              .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.USER, LimitClass.CONTROL)
              .confirmedWhen(IdentityTools::lockOut)
              .runs(IdentityTools::update),
          Tool.named("delete-user", Named.class)
              .purpose("Delete a user account with all its grants.")
              .policy(
                  Category.IDENTITY, Effect.ADMIN, Risk.CRITICAL, Reach.USER, LimitClass.CONTROL)
              .confirmed(Concern.lasting("it deletes a user"))
              .runs(IdentityTools::delete),
          reading(Tool.named("list-permissions", Named.class), Reach.USER)
              .purpose(
                  "List a user's stored grants on every database and collection. \"undefined\" means that a default applies.")
              .runs((call, given) -> permissions(call, given.username())),
          reading(Tool.named("get-permission", Target.class), Reach.USER)
              .purpose(
                  "Get the access that a user really has to one database or collection: rw, ro or none.")
              .runs(IdentityTools::permission),
          Tool.named("grant-permission", Grant.class)
              .purpose(
                  "Set a user's access to a database or collection. A grant of none needs a person's confirmation.")
              .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.USER, LimitClass.CONTROL)
              .confirmedIf(
                  grant -> grant.permission().equals("none"),
                  Concern.lasting("a grant of none locks a user out"))
              .runs(IdentityTools::grant),
          Tool.named("revoke-permission", Target.class)
              .purpose(
                  "Remove a user's stored grant on a database or collection, so that the default applies.")
              .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.USER, LimitClass.CONTROL)
              .confirmed(Concern.lasting("it takes away a user's grant"))
              .runs(IdentityTools::revoke));

  private IdentityTools() {}

  /** Accounts and grants are an admin's business even to read. */
  private static <A> Tool.Builder<A> reading(Tool.Builder<A> tool, Reach reach) {
    return tool.policy(Category.IDENTITY, Effect.ADMIN, Risk.MEDIUM, reach, LimitClass.STANDARD)
        .is(Trait.ADDITIVE, Trait.CHANGES_NOTHING);
  }

  private static Database system(Call call) {
    return call.database("_system");
  }

  /** No account is made whose name could not be put into a path afterwards. */
  private static void checked(String username) {
    boolean isDotSegment = Names.checked("user", username).matches("\\.\\.?");
    require(!isDotSegment, Json.quote(username) + " is not a usable name.");
  }

  private static List<ObjectNode> list(Call call) {
    JsonNode users = system(call).inspect(Request.get("_api", "user")).path("result");
    return Shapes.each(users, IdentityTools::shape);
  }

  private static ObjectNode get(Call call, Named named) {
    return shape(system(call).inspect(Request.get("_api", "user", named.username())));
  }

  private static JsonNode create(Call call, Account account) {
    ObjectNode body = account.body().put("user", account.username());
    JsonNode user = system(call).administer(Request.post("_api", "user").body(body));
    String warning =
        account.password() == null || account.password().isEmpty()
            ? " Its password is empty; set one before you grant it anything."
            : "";
    return status("User " + Json.quote(account.username()) + " was created." + warning)
        .set("user", shape(user));
  }

  private static Optional<Concern> lockOut(Call call, Account account) {
    if (Boolean.FALSE.equals(account.active())) {
      return Optional.of(Concern.lasting("it locks a user out"));
    }
    return account.password() == null || isOwn(call, account)
        ? Optional.empty()
        : Optional.of(
            Concern.lasting("it changes another user's password, which locks that user out"));
  }

  private static boolean isOwn(Call call, Account account) {
    return call.caller().login() instanceof Login.Password own
        && own.username().equals(account.username());
  }

  private static JsonNode update(Call call, Account account) {
    require(!account.body().isEmpty(), "Give password, active or extra. Nothing was changed.");
    Request request = Request.patch("_api", "user", account.username()).body(account.body());
    JsonNode user = system(call).administer(request);
    String warning =
        account.password() != null && isOwn(call, account)
            ? " This server logs in as that user, so its settings need the new password before the next call."
            : "";
    return status("User " + Json.quote(account.username()) + " was updated." + warning)
        .set("user", shape(user));
  }

  private static JsonNode delete(Call call, Named given) {
    system(call).administer(Request.delete("_api", "user", given.username()));
    return status("User " + Json.quote(given.username()) + " was deleted.");
  }

  private static ObjectNode shape(JsonNode user) {
    return Json.object(
        "username", user.path("user"), "active", user.path("active"), "extra", user.path("extra"));
  }

  private static JsonNode permissions(Call call, String username) {
    Request request = Request.get("_api", "user", username, "database").parameter("full", true);
    JsonNode permissions = system(call).inspect(request).path("result");
    return Json.object("username", username, "permissions", permissions);
  }

  private static JsonNode permission(Call call, Target target) {
    return Json.objectWithoutNulls(
        "username", target.username(),
        "database", target.databaseName(),
        "collection", target.collectionName(),
        "permission", system(call).inspect(target.request("GET")).path("result"));
  }

  private static JsonNode grant(Call call, Grant grant) {
    Target target = grant.target();
    system(call).administer(target.request("PUT").body(Json.object("grant", grant.permission())));
    return status(
        "User %s was granted %s on %s."
            .formatted(Json.quote(grant.username()), grant.permission(), target.place()));
  }

  private static JsonNode revoke(Call call, Target target) {
    system(call).administer(target.request("DELETE"));
    return status(
        "User %s has no grant of its own on %s any more. A default may still give it access; get-permission tells."
            .formatted(Json.quote(target.username()), target.place()));
  }
}
