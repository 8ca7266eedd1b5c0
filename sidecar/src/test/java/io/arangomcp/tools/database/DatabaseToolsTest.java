package io.arangomcp.tools.database;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testkit.ArangoHttp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DatabaseToolsTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void listsOnlyWhatTheLoginCanUse() {
    String user = sandbox.user("reader", "ro");

    JsonNode all = sandbox.start("readonly").call("list-databases").data();
    JsonNode own =
        sandbox
            .start("readonly", "ARANGO_ROOT_USERNAME", user, "ARANGO_ROOT_PASSWORD", user)
            .call("list-databases")
            .data();

    assertThat(Json.strings(all.path("databases"))).contains("_system", sandbox.name());
    assertThat(Json.strings(own.path("databases"))).containsExactly(sandbox.name());
  }

  @Test
  void describesADatabase() {
    McpClient client = sandbox.start("readonly");

    assertThat(client.call("get-database-info").data().at("/database_info/name").asText())
        .isEqualTo(sandbox.name());
    assertThat(
            client
                .call("get-database-info", "database_name", "_system")
                .data()
                .at("/database_info/system")
                .asBoolean())
        .isTrue();
    client.call("get-database-info", "database_name", "nowhere").error("1228");
  }

  @Test
  void createsOnceAndDropsOnlyWhenConfirmed() {
    McpClient client = sandbox.start("operator");
    String name = sandbox.name() + "_more";
    ArangoHttp created = sandbox.backend().http().database(name);

    assertThat(
            client
                .call("create-database", "database_name", name)
                .data()
                .path("success")
                .asBoolean())
        .isTrue();
    assertThat(client.call("create-database", "database_name", name).data().fieldNames())
        .toIterable()
        .containsExactly("status");
    client.call("delete-database", "database_name", name).error("confirmation_required");
    created.get("/_api/database/current").ok();

    client.confirmed("delete-database", "database_name", name).data();

    assertThat(created.get("/_api/database/current").status()).isEqualTo(404);
    assertThat(client.confirmed("delete-database", "database_name", name).error("tool_error"))
        .contains("no database");
  }

  @Test
  void neverDropsTheSystemDatabaseNorTheDefaultForWantOfAName() {
    McpClient client = sandbox.start("operator");

    assertThat(client.call("delete-database", "database_name", "_system").error("tool_error"))
        .contains("never");
    client.confirmed("delete-database", "database_name", "_system").error("tool_error");
    client.confirmed("delete-database", "database_name", "x/../_system").error("tool_error");
    client.confirmed("delete-database", "database_name", "").error("tool_error");
    client.confirmed("delete-database").error("tool_execution_error");
    assertThat(client.call("create-database", "database_name", "1st").isError()).isTrue();
    assertThat(
            sandbox
                .start("developer")
                .call("create-database", "database_name", "x")
                .isUnavailable())
        .isTrue();
    sandbox.db().get("/_api/database/current").ok();
  }

  @Test
  void aMistypedDefaultDatabaseIsNamedAndTheOthersCanStillBeListed() {
    McpClient client = sandbox.start("readonly", "ARANGO_DEFAULT_DB_NAME", "mistyped");

    assertThat(client.call("describe-schema").error("1228"))
        .contains("\"mistyped\"", "list-databases");
    assertThat(Json.strings(client.call("list-databases").data().path("databases")))
        .contains(sandbox.name());
  }
}
