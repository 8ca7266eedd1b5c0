package io.arangomcp.tools.document;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.faults.Fault;
import io.arangomcp.simulator.faults.Faults;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StdioClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MigrateDocumentsTest {
  private static final String MIGRATE = "migrate-documents";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private JsonNode original;

  @BeforeEach
  void createItems() {
    sandbox.collection("items");
    sandbox
        .db()
        .query(
            "FOR i IN 1..2500 INSERT {_key: TO_STRING(i), i, n: 0, meta: {old: 1, kept: null}} INTO items",
            Map.of());
    original = sandbox.stored("items");
  }

  private static ObjectNode with(String arguments) {
    return ((ObjectNode) json(arguments)).put("collection_name", "items");
  }

  private static ObjectNode increment() {
    return with("{filter: 'true', update: '{n: doc.n + 1}'}");
  }

  private JsonNode values() {
    return sandbox
        .db()
        .query("FOR d IN items COLLECT n = d.n WITH COUNT INTO count RETURN [n, count]", Map.of());
  }

  private void assertOneChangeUndoesAll(McpClient client) {
    JsonNode changes = client.call("list-changes").data().path("changes");
    assertThat(each(changes, "updated")).containsExactly("2500");
    client.call("undo-change", "change_id", changes.at("/0/change_id")).data();
    assertThat(sandbox.stored("items")).isEqualTo(original);
  }

  @Test
  void itHasOnePreviewOneApprovalAndOneUndo() {
    McpClient client = sandbox.start("developer");

    JsonNode preview = client.call(MIGRATE, increment().put("dry_run", true)).data();
    client.call(MIGRATE, increment()).error("confirmation_required");
    client.confirmed(MIGRATE, increment().put("max_changes", 2499)).error("max_changes_exceeded");
    assertThat(values()).isEqualTo(json("[[0, 2500]]"));
    JsonNode done = client.confirmed(MIGRATE, increment()).data();

    assertThat(preview.path("by_field")).isEqualTo(json("['`n`: 0 to 1 in 2,500 documents']"));
    assertThat(done.path("updated").asInt()).isEqualTo(2500);
    assertThat(values()).isEqualTo(json("[[1, 2500]]"));
    assertOneChangeUndoesAll(client);
  }

  @Test
  void itRemovesFieldsOrDocuments() {
    McpClient client = sandbox.start("developer");

    client
        .confirmed(
            MIGRATE,
            with(
                "{filter: 'doc.i <= @most', bind_vars: {most: 2, by: 5}, update: '{n: @by, x: null}', remove_fields: ['meta.old', 'no.such']}"))
        .data();
    client.confirmed(MIGRATE, with("{filter: 'doc.i > 1 // all but one', remove: true}")).data();

    assertThat(sandbox.stored("items"))
        .isEqualTo(json("[{_key: '1', i: 1, n: 5, x: null, meta: {kept: null}}]"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{filter: 'true'}",
        "{filter: '', remove: true}",
        "{filter: 'true', remove: true, update: '{}'}",
        "{filter: 'true', update: 'doc.i'}",
        "{filter: 'true', remove_fields: ['_key']}",
        "{filter: 'true', update: '{n: LENGTH(FOR o IN items LIMIT 1 RETURN 1)}'}",
        "{filter: 'true) REMOVE doc IN items LET x = (1', remove: true}",
        "{filter: 'LENGTH(FOR u IN _users RETURN 1) > 0', remove: true}"
      })
  void whatMakesNoSenseChangesNothing(String arguments) {
    assertThat(sandbox.start("developer").confirmed(MIGRATE, with(arguments)).isError()).isTrue();
    assertThat(sandbox.stored("items")).isEqualTo(original);
  }

  @Test
  void whatIsEditedOrAddedAfterThePreviewIsLeftAlone() {
    StdioClient client = sandbox.start("developer", "MCP_CONFIRMATION_MODE", "client");
    client.initialize("2025-06-18", json("{elicitation: {}}"));
    var reply = client.callLater(MIGRATE, increment());
    JsonNode question = client.nextMessage();
    sandbox
        .db()
        .query(
            "FOR k IN ['7', 'new'] UPSERT {_key: k} INSERT {_key: k, n: 50} UPDATE {n: 50} IN items",
            Map.of());
    client.approve(question);

    assertThat(Await.result(reply).data().path("skipped")).isEqualTo(json("['items/7']"));
    assertThat(question.at("/params/message").asText()).contains("`n`: 0 to 1 in 2,500 documents");
    assertThat(values()).isEqualTo(json("[[1, 2499], [50, 2]]"));
  }

  @Test
  void aCancelledRunGoesOnAfterANewApproval() {
    Fault held =
        sandbox.simulator().faults().on("POST", "/_api/transaction/begin").after(1).stall();
    StdioClient client = sandbox.start("developer");
    ObjectNode request =
        client.message(
            "tools/call",
            Json.object(
                "name",
                MIGRATE,
                "arguments",
                increment().put("confirmation_token", client.token(MIGRATE, increment()))));
    client.send(request);
    held.awaitHit();
    client.send(
        Json.object(
            "jsonrpc",
            "2.0",
            "method",
            "notifications/cancelled",
            "params",
            Json.object("requestId", request.get("id"))));
    Await.until("the call has ended", () -> !sandbox.auditEvents().isEmpty());
    sandbox.simulator().faults().clear();
    assertThat(values()).isEqualTo(json("[[0, 1500], [1, 1000]]"));

    client.call(MIGRATE, increment()).error("confirmation_required");
    assertThat(
            client
                .call(MIGRATE, increment().put("dry_run", true))
                .data()
                .path("would_change")
                .asInt())
        .isEqualTo(1500);
    client.confirmed(MIGRATE, increment()).data();

    assertThat(values()).isEqualTo(json("[[1, 2500]]"));
    assertOneChangeUndoesAll(client);
  }

  @Test
  void aRunningMigrationCannotBeUndone() {
    Fault held =
        sandbox.simulator().faults().on("POST", "/_api/transaction/begin").after(1).stall();
    McpClient client = sandbox.start("developer");
    var reply =
        client.callLater(
            MIGRATE, increment().put("confirmation_token", client.token(MIGRATE, increment())));
    held.awaitHit();

    JsonNode change = client.call("list-changes").data().at("/changes/0/change_id");
    assertThat(client.call("undo-change", "change_id", change).error("tool_error"))
        .contains("still running");
    held.close();

    Await.result(reply).data();
    assertOneChangeUndoesAll(client);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aKilledRunGoesOnAndDoesNoDocumentTwice(boolean atTheCommit) throws InterruptedException {
    Faults faults = sandbox.simulator().faults();
    Fault held =
        (atTheCommit
                ? faults.on("PUT", "/_api/transaction").after(1)
                : faults.on("PATCH", "/_api/document").after(2))
            .stallReply();
    Process process =
        sandbox.startProcess(sandbox.variables("MCP_PROFILE", "developer"), List.of());
    StdioClient doomed = sandbox.clientOf(process);
    doomed.tools();
    var _ =
        doomed.callLater(
            MIGRATE, increment().put("confirmation_token", doomed.token(MIGRATE, increment())));
    held.awaitHit();
    Await.until(
        "its batches are stored", () -> values().at("/1/1").asInt() == (atTheCommit ? 2000 : 1000));
    process.destroyForcibly().waitFor();
    faults.clear();
    sandbox.clock().advance(Duration.ofSeconds(6));

    McpClient client = sandbox.start("developer");
    JsonNode done = client.call(MIGRATE, increment()).data();

    assertThat(done.has("skipped")).isFalse();
    assertThat(values()).isEqualTo(json("[[1, 2500]]"));
    assertOneChangeUndoesAll(client);
  }
}
