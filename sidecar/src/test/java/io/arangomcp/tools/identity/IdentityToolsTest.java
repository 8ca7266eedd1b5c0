package io.arangomcp.tools.identity;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class IdentityToolsTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private McpClient client;
  private String user;

  @BeforeEach
  void start() {
    user = sandbox.user("reader", "ro");
    client = sandbox.start("admin");
  }

  private boolean canLogIn(String password) {
    return sandbox.db().as(user, password).get("/_api/collection").status() == 200;
  }

  private ObjectNode target(Object... more) {
    return Json.object(more).put("username", user).put("database_name", sandbox.name());
  }

  private String permission(Object... more) {
    return client.call("get-permission", target(more)).data().path("permission").asText();
  }

  @Test
  void createsListsAndDeletesAUserWithoutEchoingThePassword() {
    String name = "zoë+" + sandbox.name() + "@example.org";

    ToolReply created =
        client.call(
            "create-user", "username", name, "password", "s3cret", "extra", json("{team: 'a'}"));

    assertThat(created.data().path("user"))
        .isEqualTo(json("{username: '%s', active: true, extra: {team: 'a'}}".formatted(name)));
    assertThat(created.text()).doesNotContain("s3cret");
    assertThat(client.call("get-user", "username", name).data().path("user"))
        .isEqualTo(created.data().path("user"));
    assertThat(each(client.call("list-users").data().path("users"), "username"))
        .contains("root", name);
    client.call("create-user", "username", name).error("1702");
    client.call("delete-user", "username", name).error("confirmation_required");
    client.confirmed("delete-user", "username", name).data();
    client.call("get-user", "username", name).error("1703");
  }

  @Test
  void lockingAUserOutNeedsConfirmation() {
    client.call("update-user", "username", user, "password", "new").error("confirmation_required");
    client.call("update-user", "username", user, "password", "").error("confirmation_required");
    client.call("update-user", "username", user, "active", false).error("confirmation_required");
    client.call("grant-permission", target("permission", "NONE")).error("confirmation_required");
    client.call("revoke-permission", target()).error("confirmation_required");
    assertThat(
            client
                .call("update-user", "username", user, "extra", json("{a: 1}"))
                .data()
                .at("/user/extra/a")
                .asInt())
        .isEqualTo(1);
    assertThat(canLogIn(user)).isTrue();

    client.confirmed("update-user", "username", user, "password", "new").data();
    assertThat(canLogIn("new")).isTrue();
    client.confirmed("grant-permission", target("permission", "none")).data();
    assertThat(canLogIn("new")).isFalse();
  }

  @Test
  void onesOwnPasswordNeedsNoConfirmation() {
    client
        .call("grant-permission", "username", user, "permission", "ro", "database_name", "_system")
        .data();
    McpClient own =
        sandbox.start("admin", "ARANGO_ROOT_USERNAME", user, "ARANGO_ROOT_PASSWORD", user);

    own.call("grant-permission", target("permission", "rw")).error("403");
    assertThat(
            own.call("update-user", "username", user, "password", "mine")
                .data()
                .path("status")
                .asText())
        .contains("need the new password");
    assertThat(canLogIn("mine")).isTrue();
  }

  @Test
  void grantsAndRevokesOnADatabaseAndOnACollection() {
    sandbox.collection("notes");

    client.call("grant-permission", target("permission", "rw", "collection_name", "notes")).data();

    assertThat(permission()).isEqualTo("ro");
    assertThat(permission("collection_name", "notes")).isEqualTo("rw");
    assertThat(
            client
                .call("list-permissions", "username", user)
                .data()
                .at("/permissions/" + sandbox.name() + "/collections/notes")
                .asText())
        .isEqualTo("rw");
    sandbox.db().as(user, user).post("/_api/document/notes", Map.of("a", 1)).ok();

    client.confirmed("revoke-permission", target("collection_name", "notes")).data();
    assertThat(permission("collection_name", "notes")).isEqualTo("ro");
    client.confirmed("revoke-permission", target()).data();
    assertThat(permission()).isEqualTo("none");
  }

  @Test
  void refusesBadArgumentsAndOtherProfiles() {
    client.call("update-user", "username", user).error("tool_error");
    client.call("grant-permission", target("permission", "all")).error("tool_execution_error");
    client
        .call("grant-permission", target("permission", "rw").put("database_name", ""))
        .error("tool_error");
    client.call("get-user", "username", user + "/database").error("tool_error");
    client.call("create-user", "username", "..").error("tool_error");
    assertThat(sandbox.start("operator").call("list-users").isUnavailable()).isTrue();
    assertThat(permission()).isEqualTo("ro");
  }
}
