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

  public static final List<Tool<?>> ALL =
      List.of(
          reading(Tool.named("list-users", Tool.NoArguments.class), Reach.SERVER)
              .purpose("List ArangoDB's user accounts.")
              .pages("users")
              .answers("users", (call, _) -> list(call)),
          reading(Tool.named("get-user", Named.class), Reach.SERVER)
              .purpose("Get one user account. list-permissions gives what it may do.")
              .answers("user", UserTools::get),
          Tool.named("create-user", Account.class)
              .purpose(
                  "Create a user account. It has no access until grant-permission gives it some.")
              .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.SERVER, LimitClass.CONTROL)
              .is(Trait.ADDITIVE)
              .runs(UserTools::create),
          Tool.named("update-user", Account.class)
              .purpose(
                  "Change a user's password, active flag or extra data. Another user's password, or deactivating anyone, needs a person's confirmation.")
              .policy(Category.IDENTITY, Effect.ADMIN, Risk.HIGH, Reach.USER, LimitClass.CONTROL)
              .confirmedWhen(UserTools::lockOut)
              .runs(UserTools::update),
          Tool.named("delete-user", Named.class)
              .purpose("Delete a user account with all its grants.")
              .policy(
                  Category.IDENTITY, Effect.ADMIN, Risk.CRITICAL, Reach.USER, LimitClass.CONTROL)
              .confirmed(Concern.lasting("it deletes a user"))
              .runs(UserTools::delete));

  private UserTools() {}

  /** Accounts and grants are an admin's business even to read. */
  static <A> Tool.Builder<A> reading(Tool.Builder<A> tool, Reach reach) {
    return tool.policy(Category.IDENTITY, Effect.ADMIN, Risk.MEDIUM, reach, LimitClass.STANDARD)
        .is(Trait.ADDITIVE);
  }

  static Database system(Call call) {
    return call.database("_system");
  }

  /** No account is made whose name could not be put into a path afterwards. */
  static void checked(String username) {
    boolean isDotSegment = Names.checked("user", username).matches("\\.\\.?");
    require(!isDotSegment, Json.quote(username) + " is not a usable name.");
  }

  private static List<ObjectNode> list(Call call) {
    JsonNode users = system(call).inspect(Request.get("_api", "user")).path("result");
    return Shapes.each(users, UserTools::shape);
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

  private static JsonNode delete(Call call, Named arguments) {
    system(call).administer(Request.delete("_api", "user", arguments.username()));
    return status("User " + Json.quote(arguments.username()) + " was deleted.");
  }

  private static ObjectNode shape(JsonNode user) {
    return Json.object(
        "username", user.path("user"), "active", user.path("active"), "extra", user.path("extra"));
  }
}
