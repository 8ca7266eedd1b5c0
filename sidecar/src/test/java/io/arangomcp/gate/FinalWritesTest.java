package io.arangomcp.gate;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StdioClient;
import io.arangomcp.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which overwrites need a person, and what that person sees of a transaction. */
class FinalWritesTest {
  private static final String ASKS = "confirmation_required";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private JsonNode untouched;

  @BeforeEach
  void createPeople() {
    sandbox.collection("people", "{_key: 'a', age: 1}", "{_key: 'b', age: 1}");
    untouched = sandbox.stored("people");
  }

  private static ObjectNode inPeople(String arguments) {
    return ((ObjectNode) json(arguments)).put("collection_name", "people");
  }

  @Test
  void overwritingDocumentsThatTheCallDoesNotListIsConfirmed() throws IOException {
    Files.writeString(
        Files.createDirectory(sandbox.directory().resolve("files")).resolve("rows.jsonl"),
        "{\"_key\": \"a\"}");
    McpClient client =
        sandbox.start(
            "developer",
            "MCP_TOOLSETS",
            "files",
            "MCP_EXPORT_ROOT",
            "files",
            "MCP_UNDO_LIFETIME_SECONDS",
            "0");
    ObjectNode replacing = inPeople("{path: 'rows.jsonl', on_duplicate: 'replace'}");

    client
        .call("update-documents-bulk", inPeople("{filters: {age: 1}, remove_fields: ['age']}"))
        .error(ASKS);
    client.call("import-data", replacing).error(ASKS);
    client
        .call("import-data", inPeople("{path: 'rows.jsonl', on_duplicate: 'update'}"))
        .error(ASKS);
    client.call("import-data", inPeople("{path: 'rows.jsonl', on_duplicate: 'ignore'}")).data();
    assertThat(sandbox.stored("people")).isEqualTo(untouched);

    client.confirmed("import-data", replacing).data();
    assertThat(sandbox.stored("people").get(0)).isEqualTo(json("{_key: 'a'}"));
  }

  @Test
  void anOverwriteThatCannotBeUndoneIsConfirmedAndAnInsertIsNot() {
    McpClient client = sandbox.start("developer", "MCP_DENIED_TOOLS", "undo-change");
    ObjectNode update = inPeople("{document_data: {_key: 'a', age: 5}}");

    assertThat(client.call("update-document", update).error(ASKS))
        .contains("cannot be undone", sandbox.backend().url());
    client
        .call("apply-changes", "changes", List.of(update.deepCopy().put("action", "update")))
        .error(ASKS);
    client
        .call(
            "run-named-transaction",
            "name",
            "compare-and-set",
            "params",
            json("{id: 'people/a', field: 'age', expected: 1, value: 2}"))
        .error(ASKS);
    assertThat(sandbox.stored("people")).isEqualTo(untouched);

    client.call("create-document", inPeople("{document_data: {_key: 'c'}}")).data();
    assertThat(client.confirmed("update-document", update).meta().path("not_undoable").asText())
        .contains("undo-change");
    assertThat(each(sandbox.stored("people"), "age")).containsExactly("5", "1", "");
  }

  @Test
  void anOverwriteWhoseUndoWouldBeDeniedIsConfirmed() {
    sandbox
        .start("developer", "MCP_DENIED_TOOLS", "update-document")
        .call("replace-document", inPeople("{document_data: {_key: 'a'}}"))
        .error(ASKS);

    assertThat(sandbox.stored("people")).isEqualTo(untouched);
  }

  @Test
  void nobodyIsAskedWhereTheOperatorTurnedUndoOff() {
    sandbox
        .start("developer", "MCP_UNDO_LIFETIME_SECONDS", "0")
        .call("update-document", inPeople("{document_data: {_key: 'a', age: 5}}"))
        .data();

    assertThat(each(sandbox.stored("people"), "age")).containsExactly("5", "1");
  }

  @Test
  void ragCanUndoItsUpsertsEvenWhereFoxxIsInstalled() {
    if (sandbox.backend().hasFoxx()) {
      sandbox.run(sandbox.variables(), "foxx", "install").ok();
    }
    McpClient client = sandbox.start("rag");

    ToolReply upsert =
        client.call(
            "upsert-entity", inPeople("{search_fields: {_key: 'a'}, document_data: {age: 9}}"));
    upsert.data();
    assertThat(each(sandbox.stored("people"), "age")).containsExactly("9", "1");
    client.call("undo-change", "change_id", upsert.meta().path("change_id")).data();

    assertThat(sandbox.stored("people")).isEqualTo(untouched);
  }

  @Test
  void theApprovalOfACommitShowsEachStepAndNamesTheServer() {
    StdioClient client = sandbox.start("developer", "MCP_CONFIRMATION_MODE", "client");
    client.initialize("2025-06-18", json("{elicitation: {}}"));
    JsonNode id =
        client.call("begin-transaction", "write", List.of("people")).data().path("transaction_id");
    String removal = "FOR p IN people FILTER p.age >= @least REMOVE p IN people";
    client
        .call(
            "update-document",
            inPeople("{document_data: {_key: 'a', age: 5}}").<ObjectNode>set("transaction_id", id))
        .data();
    client
        .call(
            "execute-aql-query",
            "aql_query",
            removal,
            "bind_vars",
            json("{least: 1}"),
            "transaction_id",
            id)
        .data();

    JsonNode preview =
        client.call("commit-transaction", "transaction_id", id, "dry_run", true).data();
    var reply = client.callLater("commit-transaction", Json.object("transaction_id", id));
    JsonNode question = client.nextMessage();
    client.send(
        Json.object(
            "jsonrpc", "2.0", "id", question.get("id"), "result", json("{action: 'decline'}")));

    assertThat(
            List.of(
                preview.path("would_change").asInt(),
                preview.path("removed").asInt(),
                preview.path("updated").asInt()))
        .containsExactly(2, 2, 0);
    assertThat(preview.at("/sample/0"))
        .isEqualTo(
            json("{id: 'people/a', change: 'removed', before: {_key: 'a', age: 1}, after: null}"));
    assertThat(question.at("/params/message").asText())
        .contains(
            "on " + sandbox.backend().url(),
            "Step 1, update-document: 1 updated in \"people\"",
            "Step 2, execute-aql-query: 2 removed in \"people\", by \""
                + removal
                + "\" with {\"least\":1}");
    Await.result(reply).error("confirmation_declined");
  }
}
