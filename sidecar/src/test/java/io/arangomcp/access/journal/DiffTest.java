package io.arangomcp.access.journal;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.CommandResult;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StdioClient;
import io.arangomcp.testing.ToolReply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** That a preview or a change can be judged at any size. */
class DiffTest {
  private static final String EXECUTE = "execute-aql-query";
  private static final String SHOW = "show-change";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private static List<JsonNode> allRows(McpClient client, String name, JsonNode id) {
    List<JsonNode> rows = new ArrayList<>();
    JsonNode cursor = null;
    do {
      ToolReply page =
          client.call(SHOW, Json.objectWithoutNulls(name, id, "limit", 1000, "cursor", cursor));
      assertThat(Json.bytes(page.data())).hasSizeLessThan(45_000);
      page.data().path("documents").forEach(rows::add);
      cursor = page.data().path("cursor");
    } while (cursor.isTextual());
    return rows;
  }

  @Test
  void aPreviewSumsUpByFieldAndEveryKeyCanBePagedThrough() {
    sandbox.collection("airlines");
    sandbox
        .db()
        .query(
            "FOR i IN 1..3000 INSERT {_key: TO_STRING(i), alias: null, at: {n: i}, old: i % 2} INTO airlines",
            Map.of());
    McpClient client = sandbox.start("developer");
    String fix =
        "FOR a IN airlines REPLACE a WITH {alias: '', at: {n: 0}} IN airlines RETURN NEW._key";

    JsonNode preview = client.call(EXECUTE, "aql_query", fix, "dry_run", true).data();
    ToolReply real = client.confirmed(EXECUTE, "aql_query", fix);

    assertThat(Json.strings(preview.path("by_field")))
        .containsExactlyInAnyOrder(
            "`alias`: null to \"\" in 3,000 documents",
            "`at.n`: various values to 0 in 3,000 documents",
            "`old`: 0 to absent in 1,500 documents",
            "`old`: 1 to absent in 1,500 documents");
    assertThat(preview.path("results")).hasSize(100);
    assertThat(preview.path("count").asInt()).isEqualTo(3000);
    List<JsonNode> rows = allRows(client, "change_id", real.meta().path("change_id"));
    assertThat(rows)
        .hasSize(3000)
        .doesNotHaveDuplicates()
        .hasSameElementsAs(allRows(client, "preview_id", preview.path("preview_id")));
    assertThat(
            client
                .call(SHOW, "change_id", real.meta().path("change_id"), "key", "2999")
                .data()
                .path("documents"))
        .isEqualTo(
            json(
                "[{id: 'airlines/2999', change: 'updated', fields: {alias: {before: null, after: ''}, 'at.n': {before: 2999, after: 0}, old: {before: 1}}}]"));
    assertThat(
            client.call("undo-change", "change_id", preview.path("preview_id")).error("tool_error"))
        .contains("is a preview");
  }

  @Test
  void aWideDocumentHidesNoChangedField() {
    sandbox.collection("wide", "{_key: 'w'}");
    ObjectNode patch = Json.object("_key", "w");
    IntStream.range(0, 700).forEach(i -> patch.put("field" + i, "x".repeat(i == 5 ? 90_000 : 200)));
    McpClient client = sandbox.start("developer");

    JsonNode preview =
        client
            .call(
                "update-document",
                "collection_name",
                "wide",
                "document_data",
                patch,
                "dry_run",
                true)
            .data();

    assertThat(preview.at("/sample/0/fields")).hasSize(700);
    assertThat(
            allRows(client, "preview_id", preview.path("preview_id")).stream()
                .mapToInt(row -> row.path("fields").size())
                .sum())
        .isEqualTo(700);
  }

  @Test
  void ignoredInsertsAndRepeatedKeysAreNotCounted() {
    sandbox.collection("things", "{_key: 'a', n: 0}");
    McpClient client = sandbox.start("developer");

    JsonNode ignoring =
        client
            .call(
                EXECUTE,
                "aql_query",
                "FOR k IN ['a', 'b'] INSERT {_key: k} INTO things OPTIONS {overwriteMode: 'ignore'}",
                "dry_run",
                true,
                "max_changes",
                1)
            .data();
    JsonNode repeating =
        client
            .call(
                EXECUTE,
                "aql_query",
                "FOR n IN 1..4000 UPDATE 'a' WITH {n} IN things",
                "dry_run",
                true,
                "max_changes",
                1)
            .data();

    assertThat(ignoring.path("would_change").asInt()).isOne();
    assertThat(repeating.path("by_field")).isEqualTo(json("['`n`: 0 to 4000 in 1 document']"));
  }

  @Test
  void confirmShowsThePreviewAndItsTokenHoldsOnlyForThoseDocuments() {
    sandbox.collection("things", "{_key: 'a', n: 1}", "{_key: 'b', n: 2}");
    McpClient client = sandbox.start("developer");
    ObjectNode arguments =
        Json.object("aql_query", "FOR t IN things FILTER t.n == 1 REMOVE t IN things");
    Supplier<CommandResult> confirm =
        () ->
            sandbox.run(
                sandbox.variables(),
                "confirm",
                "--actor",
                "local-stdio",
                "--action",
                EXECUTE,
                "--arguments-json",
                Json.text(arguments));

    CommandResult shown = confirm.get();
    assertThat(shown.err()).contains("It would change 1 document.", "removed \"things/a\"");
    sandbox.db().query("FOR t IN things UPDATE t WITH {n: 3 - t.n} IN things", Map.of());

    client
        .call(EXECUTE, arguments.deepCopy().put("confirmation_token", shown.out().strip()))
        .error("confirmation_stale");
    client
        .call(EXECUTE, arguments.deepCopy().put("confirmation_token", confirm.get().out().strip()))
        .data();
    assertThat(each(sandbox.stored("things"), "_key")).containsExactly("a");
  }

  @Test
  void confirmShowsWhatACommitWouldKeep() {
    sandbox.collection("things", "{_key: 'a'}");
    McpClient client = sandbox.start("developer");
    ObjectNode commit =
        Json.object(
            "transaction_id",
            client
                .call("begin-transaction", "write", List.of("things"))
                .data()
                .path("transaction_id"));
    client.call(EXECUTE, commit.deepCopy().put("aql_query", "REMOVE 'a' IN things")).data();
    client.call("commit-transaction", commit).error("confirmation_required");

    CommandResult shown =
        sandbox.run(
            sandbox.variables(),
            "confirm",
            "--actor",
            "local-stdio",
            "--action",
            "commit-transaction",
            "--arguments-json",
            Json.text(commit));

    assertThat(shown.err()).contains("removed \"things/a\"");
    client.call("commit-transaction", commit.put("confirmation_token", shown.out().strip())).data();
  }

  @Test
  void withNoSecretThePersonInTheClientIsAskedAndATransactionNeedsSomeone() {
    sandbox.collection("things", "{_key: 'a'}");
    sandbox.setDefault("MCP_CONFIRMATION_SECRET", null);
    StdioClient mute = sandbox.start("developer");
    mute.call("begin-transaction", "write", List.of("things")).error("confirmation_not_configured");
    mute.call("begin-transaction", "read", List.of("things")).data();

    StdioClient asking = sandbox.start("developer");
    asking.initialize("2025-06-18", json("{elicitation: {}}"));
    var reply = asking.callLater(EXECUTE, Json.object("aql_query", "REMOVE 'a' IN things"));
    JsonNode question = asking.nextMessage();
    asking.approve(question);

    assertThat(question.at("/params/message").asText()).contains("removed \"things/a\"");
    assertThat(Await.result(reply).meta().has("change_id")).isTrue();
    asking.call("begin-transaction", "write", List.of("things")).data();
  }
}
