package io.arangomcp.tools.backup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.Simulator;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testkit.ArangoHttp;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A restore puts back a whole server, so these tests have a simulator of their own. */
class BackupToolsTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Simulator server;
  private McpClient client;

  @BeforeEach
  void start() {
    server =
        sandbox.closing(
            Simulator.builder()
                .version(sandbox.simulator().deployment().version())
                .rootPassword(sandbox.backend().rootPassword())
                .start());
    client = sandbox.start("operator", "ARANGO_HOSTS", server.url().toString());
    client.call("create-database", "database_name", sandbox.name()).data();
  }

  private String backUp() {
    return client
        .call("create-backup", "label", "nightly", "timeout", 5)
        .data()
        .at("/backup/backup_id")
        .asText();
  }

  private JsonNode backups(Object... arguments) {
    return client.call("list-backups", arguments).data().at("/backups/list");
  }

  @Test
  void createsListsAndDeletesWhenConfirmed() {
    String id = backUp();

    assertThat(id).endsWith("nightly");
    assertThat(backups("backup_id", id).path(id).fieldNames())
        .toIterable()
        .contains(
            "backup_id",
            "datetime",
            "potentially_inconsistent",
            "size_in_bytes",
            "dbserver_count",
            "file_count",
            "pieces_present");
    client.call("delete-backup", "backup_id", id).error("confirmation_required");
    client.call("create-backup", "force", true).error("confirmation_required");
    assertThat(backups()).hasSize(1);
    client.confirmed("delete-backup", "backup_id", id).data();
    assertThat(backups()).isEmpty();
  }

  @Test
  void restoresWhenConfirmedAndCarriesOn() {
    ArangoHttp database =
        ArangoHttp.of(server.url(), "root", server.rootPassword()).database(sandbox.name());
    String id = backUp();
    client.call("create-collection", "collection_name", "later").data();

    client.call("restore-backup", "backup_id", id).error("confirmation_required");
    database.get("/_api/collection/later").ok();
    client.confirmed("restore-backup", "backup_id", id).data();

    assertThat(database.get("/_api/collection/later").status()).isEqualTo(404);
    assertThat(backups()).hasSize(1);
  }

  @Test
  void saysWhenABackupOrTheFeatureIsMissing() {
    client.confirmed("restore-backup", "backup_id", "none").error("7007");
    client.confirmed("delete-backup", "backup_id", "").error("tool_error");
    client.call("create-backup", "timeout", -1).error("tool_execution_error");

    server
        .faults()
        .on("POST", "/_admin/backup")
        .fail(new SimulatedError(404, 404, "unknown path '/_admin/backup/list'"));
    assertThat(client.call("list-backups").error("tool_error")).contains("no hot backups");
  }
}
