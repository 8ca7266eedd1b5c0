package io.arangomcp.tools.identity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.Names;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.config.Login;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.KeepsEmpty;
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

/** ArangoDB's user accounts. */
public final class UserTools {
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

  private static final Tool<?> LIST =
      Tool.named("list-users", Tool.NoArguments.class)
          .purpose("List ArangoDB's user accounts.")
          .policy(Category.IDENTITY, Effect.ADMIN, Risk.MEDIUM, Reach.SERVER, LimitClass.STANDARD)
          .is(Trait.ADDITIVE)
          .pages("users")
          .runs(
              (call, _) ->
                  Json.object(
                      "users",
                      system(call)
                          .inspect(Request.get("_api", "user"))
                          .path("result")
                          .valueStream()
                          .map(UserTools::shape)
                          .toList()));

  private static final Tool<?> GET =
      Tool.named("get-user", Named.class)
          .purpose("Get one user account. list-permissions gives what it may do.")
          .policy(Category.IDENTITY, Effect.ADMIN, Risk.MEDIUM, Reach.SERVER, LimitClass.STANDARD)
          .is(Trait.ADDITIVE)
          .runs(
              (call, arguments) ->
                  Json.object(
                      "user",
                      shape(
                          system(call)
                              .inspect(Request.get("_api", "user", arguments.username())))));

  private static final Tool<?> CREATE =
      Tool.named("create-user", Account.class)
          .purpose("Create a user account. It has no access until grant-permission gives it some.")
          .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.SERVER, LimitClass.CONTROL)
          .is(Trait.ADDITIVE)
          .runs(UserTools::create);

  private static final Tool<?> UPDATE =
      Tool.named("update-user", Account.class)
          .purpose(
              "Change a user's password, active flag or extra data. Another user's password, or deactivating anyone, needs a person's confirmation.")
          .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.USER, LimitClass.CONTROL)
          .confirmedWhen(UserTools::lockOut)
          .runs(UserTools::update);

  private static final Tool<?> DELETE =
      Tool.named("delete-user", Named.class)
          .purpose("Delete a user account with all its grants.")
          .policy(Category.IDENTITY, Effect.ADMIN, Risk.CRITICAL, Reach.USER, LimitClass.CONTROL)
          .confirmed(Concern.lasting("it deletes a user"))
          .runs(UserTools::delete);

  public static final List<Tool<?>> ALL = List.of(LIST, GET, CREATE, UPDATE, DELETE);

  private UserTools() {}

  static Database system(Call call) {
    return call.database("_system");
  }

  /** No account is made whose name could not be put into a path afterwards. */
  static void checked(String username) {
    if (Names.checked("user", username).matches("\\.\\.?")) {
      throw Failure.ofTool(Json.quote(username) + " is not a usable name.");
    }
  }

  private static JsonNode create(Call call, Account account) {
    JsonNode user =
        system(call)
            .administer(
                Request.post("_api", "user").body(account.body().put("user", account.username())));
    String warning =
        account.password() == null || account.password().isEmpty()
            ? " Its password is empty; set one before you grant it anything."
            : "";
    return Json.object(
        "status",
        "User " + Json.quote(account.username()) + " was created." + warning,
        "user",
        shape(user));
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
    if (account.body().isEmpty()) {
      throw Failure.ofTool("Give password, active or extra. Nothing was changed.");
    }
    JsonNode user =
        system(call)
            .administer(Request.patch("_api", "user", account.username()).body(account.body()));
    String warning =
        account.password() != null && isOwn(call, account)
            ? " This server logs in as that user, so its settings need the new password before the next call."
            : "";
    return Json.object(
        "status",
        "User " + Json.quote(account.username()) + " was updated." + warning,
        "user",
        shape(user));
  }

  private static JsonNode delete(Call call, Named arguments) {
    system(call).administer(Request.delete("_api", "user", arguments.username()));
    return Json.object("status", "User " + Json.quote(arguments.username()) + " was deleted.");
  }

  private static ObjectNode shape(JsonNode user) {
    return Json.object(
        "username", user.path("user"), "active", user.path("active"), "extra", user.path("extra"));
  }
}
