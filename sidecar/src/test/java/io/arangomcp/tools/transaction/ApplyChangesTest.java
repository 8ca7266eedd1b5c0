package io.arangomcp.tools.transaction;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.operations.ScriptRuntime;
import io.arangomcp.testing.InBothRuntimes;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Runtimes;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.TestJson;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("no-foxx")
@Tag("cluster")
class ApplyChangesTest {
  private static final String TOOL = "apply-changes";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @BeforeEach
  void createData() {
    sandbox.collection(
        "people",
        "{_key: 'a', mail: {work: 'a@x'}, serial: 9007199254740993}",
        "{_key: '7', n: 1}");
    sandbox.edgeCollection("knows");
  }

  private McpClient start(ScriptRuntime runtime) {
    Runtimes.use(sandbox, runtime);
    return sandbox.start("developer");
  }

  private static ObjectNode changes(String... steps) {
    return Json.object("changes", Stream.of(steps).map(TestJson::json).toList());
  }

  @Test
  void aRemovalThatNoUndoCouldPutBackSaysSo() {
    sandbox
        .db()
        .post("/_api/collection", json("{name: 'log', keyOptions: {allowUserKeys: false}}"))
        .ok();
    JsonNode key = sandbox.db().post("/_api/document/log", json("{}")).ok().path("_key");
    ObjectNode removal =
        changes("{action: 'remove', collection_name: 'log', document_key: %s}".formatted(key));

    ToolReply reply = start(ScriptRuntime.SIDECAR).confirmed(TOOL, removal);

    Runtimes.dataFrom(ScriptRuntime.SIDECAR, reply);
    assertThat(reply.meta().path("not_undoable").asText()).contains("makes its own keys");
    assertThat(reply.meta().has("change_id")).isFalse();
  }

  @InBothRuntimes
  void aSearchFindsADecimal(ScriptRuntime runtime) {
    sandbox.collection("rates", "{_key: 'low', rate: 0.3}");
    String step =
        "{action: 'upsert', collection_name: 'rates', search_fields: {rate: 0.3}, document_data: {seen: true}}";

    start(runtime).call(TOOL, changes(step)).data();

    assertThat(sandbox.stored("rates")).isEqualTo(json("[{_key: 'low', rate: 0.3, seen: true}]"));
  }

  @InBothRuntimes
  void appliesEveryActionAndLetsStepsUseEarlierKeys(ScriptRuntime runtime) {
    ToolReply reply =
        start(runtime)
            .confirmed(
                TOOL,
                changes(
                    "{action: 'insert', collection_name: 'people', document_data: {text: '{\"$step_id\":0}'}, label: 'new'}",
                    "{action: 'upsert', collection_name: 'people', search_fields: {'mail.work': 'a@x'}, document_data: {x: 1}, update_data: {friend: {$step_key: 'new'}}, label: 'old'}",
                    "{action: 'upsert', collection_name: 'knows', search_fields: {_from: {$step_id: 'new'}}, document_data: {_key: 'e', _from: {$step_id: 'new'}, _to: {$step_id: 'old'}}}",
                    "{action: 'update', collection_name: 'people', document_key: {$step_id: 'new'}, document_data: {age: 3}}",
                    "{action: 'replace', collection_name: 'people', document_data: {_id: 'people/7', m: 2}}",
                    "{action: 'insert', collection_name: 'people', document_key: '..', document_data: {}}",
                    "{action: 'remove', collection_name: 'people', document_key: '..'}"));

    JsonNode results = Runtimes.dataFrom(runtime, reply).path("results");
    String key = results.at("/0/_key").asText();
    assertThat(each(results, "action"))
        .containsExactly("insert", "update", "insert", "update", "replace", "insert", "remove");
    assertThat(sandbox.stored("people"))
        .containsExactlyInAnyOrder(
            json("{_key: '%s', text: '{\"$step_id\":0}', age: 3}".formatted(key)),
            json("{_key: '7', m: 2}"),
            json(
                "{_key: 'a', mail: {work: 'a@x'}, serial: 9007199254740993, friend: '%s'}"
                    .formatted(key)));
    assertThat(sandbox.stored("knows"))
        .containsExactly(json("{_key: 'e', _from: 'people/%s', _to: 'people/a'}".formatted(key)));
  }

  @Test
  void itIsPreviewedWithItsDocumentsAndUndoneExactly() {
    sandbox.db().patch("/_api/document/people/7", Map.of("text", "o\u0308")).ok();
    JsonNode before = sandbox.stored("people");
    Runtimes.use(sandbox, ScriptRuntime.SIDECAR);
    McpClient client = sandbox.start("developer", "MCP_PREVIEW_SECONDS", "60");
    ObjectNode list =
        changes(
            "{action: 'update', collection_name: 'people', document_key: '7', document_data: {n: 2}}",
            "{action: 'replace', collection_name: 'people', document_key: '7', document_data: {n: 3}}",
            "{action: 'insert', collection_name: 'people', document_data: {}}",
            "{action: 'remove', collection_name: 'people', document_key: 'a'}");

    JsonNode preview =
        client.call(TOOL, list.deepCopy().put("dry_run", true).put("max_changes", 3)).data();
    client.confirmed(TOOL, list.deepCopy().put("max_changes", 2)).error("max_changes_exceeded");
    ToolReply real = client.confirmed(TOOL, list);
    Runtimes.dataFrom(ScriptRuntime.SIDECAR, real);
    client.confirmed("undo-change", "change_id", real.meta().path("change_id")).data();

    assertThat(each(preview.path("sample"), "change"))
        .containsExactly("updated", "inserted", "removed");
    assertThat(preview.at("/sample/0/before/n").asInt()).isEqualTo(1);
    assertThat(preview.at("/sample/0/after/n").asInt()).isEqualTo(3);
    assertThat(sandbox.stored("people")).isEqualTo(before);
  }

  @InBothRuntimes
  void keepsLargeIntegersAndNonNormalisedTextExactly(ScriptRuntime runtime) {
    String fields =
        "'e\u0301': ['o\u0308 \uD83D\uDE00 $& \u2028', -9223372036854775808, 9223372036854775807, 0.1]";

    ToolReply reply =
        start(runtime)
            .call(
                TOOL,
                changes(
                    "{action: 'insert', collection_name: 'people', document_data: {_key: 'z', "
                        + fields
                        + "}}",
                    "{action: 'upsert', collection_name: 'people', search_fields: {"
                        + fields
                        + "}, document_data: {found: true}}",
                    "{action: 'upsert', collection_name: 'people', search_fields: {serial: 9007199254740992}, document_data: {_key: 'zz'}}"));

    Runtimes.dataFrom(runtime, reply);
    assertThat(sandbox.stored("people"))
        .endsWith(
            json("{_key: 'z', found: true, " + fields + "}"),
            json("{_key: 'zz', serial: 9007199254740992}"));
  }

  @InBothRuntimes
  void aFailingStepUndoesTheOthers(ScriptRuntime runtime) {
    McpClient client = start(runtime);
    JsonNode before = sandbox.stored("people");
    Map<String, String> codes =
        Map.of(
            "{action: 'insert', collection_name: 'people', document_data: {_key: 'a'}}", "1210",
            "{action: 'update', collection_name: 'people', document_key: 'z', document_data: {}}",
                "1202",
            "{action: 'insert', collection_name: 'knows', document_data: {}}", "1233",
            "{action: 'upsert', collection_name: 'people', search_fields: {n: 2}, document_data: {_key: 'other'}}",
                "10");

    codes.forEach(
        (step, code) -> {
          ToolReply reply =
              client.call(
                  TOOL,
                  changes(
                      "{action: 'update', collection_name: 'people', document_key: 7, document_data: {n: 2}}",
                      step));

          assertThat(reply.error(code)).startsWith("changes[1]").endsWith("Nothing was changed.");
          assertThat(reply.details().path("index").asInt()).isEqualTo(1);
        });
    assertThat(sandbox.stored("people")).isEqualTo(before);
  }

  @InBothRuntimes
  void aStepCanRequireARevision(ScriptRuntime runtime) {
    McpClient client = start(runtime);
    String revision = sandbox.db().get("/_api/document/people/7").ok().path("_rev").asText();
    ObjectNode conditional =
        changes(
            "{action: 'update', collection_name: 'people', document_key: '7', document_data: {n: 2}, expected_rev: '"
                + revision
                + "'}");

    String current = client.call(TOOL, conditional).data().at("/results/0/_rev").asText();
    ToolReply stale = client.call(TOOL, conditional);

    assertThat(stale.error("1200")).contains("read it again").doesNotContain("another writer");
    assertThat(stale.details().path("current_rev").asText()).isEqualTo(current);
    client
        .call(
            TOOL,
            changes(
                "{action: 'replace', collection_name: 'people', document_data: {_key: '7', _rev: '"
                    + revision
                    + "'}}"))
        .error("1200");
  }

  @Test
  void itNeedsWhatItsStepsWouldNeedAlone() {
    ObjectNode remove = changes("{action: 'remove', collection_name: 'people', document_key: 'a'}");
    ObjectNode insert = changes("{action: 'insert', collection_name: 'people', document_data: {}}");
    McpClient withoutDelete = sandbox.start("developer", "MCP_DENIED_TOOLS", "delete-document");

    sandbox.start("developer").call(TOOL, remove).error("confirmation_required");
    assertThat(withoutDelete.confirmed(TOOL, remove).error("tool_error"))
        .contains("delete-document");
    sandbox
        .start("developer", "MCP_DENIED_CATEGORIES", "document")
        .call(TOOL, insert)
        .error("tool_error");
    assertThat(sandbox.start("readonly").call(TOOL, insert).isUnavailable()).isTrue();
    assertThat(sandbox.stored("people")).hasSize(2);
    assertThat(withoutDelete.call(TOOL, insert).data().path("applied").asInt()).isEqualTo(1);
  }

  @Test
  void aMalformedStepIsNamedBeforeAnythingRuns() {
    McpClient client = sandbox.start("developer");
    Map<String, String> complaints =
        Map.of(
            "{action: 'delete', collection_name: 'people'}", "one of insert",
            "{action: 'insert', collection: 'people'}", "There is no argument",
            "{action: 'insert', collection_name: '_apps', document_data: {}}", "system collection",
            "{action: 'update', collection_name: 'people', document_data: {}}",
                "needs document_key",
            "{action: 'update', collection_name: 'people', document_key: 'a', document_data: {_key: 'b'}}",
                "different documents",
            "{action: 'remove', collection_name: 'people', document_key: 'knows/a'}",
                "not in collection",
            "{action: 'upsert', collection_name: 'people', document_data: {}}",
                "needs search_fields",
            "{action: 'insert', collection_name: 'people', document_data: {a: {$step_id: 'me'}}, label: 'me'}",
                "No earlier step");

    complaints.forEach(
        (step, complaint) -> {
          ToolReply reply = client.call(TOOL, changes(step));
          assertThat(reply.error(reply.code())).startsWith("In changes[0]").contains(complaint);
        });
  }

  @Test
  void inAnOpenTransactionItRunsInTheWorkerAndGoesWithTheAbort() {
    McpClient client =
        start(sandbox.backend().hasFoxx() ? ScriptRuntime.FOXX : ScriptRuntime.SIDECAR);
    String id =
        client
            .call("begin-transaction", "write", List.of("people"))
            .data()
            .path("transaction_id")
            .asText();

    ToolReply reply =
        client.call(
            TOOL,
            changes("{action: 'remove', collection_name: 'people', document_key: 'a'}")
                .put("transaction_id", id));

    Runtimes.dataFrom(ScriptRuntime.SIDECAR, reply);
    client
        .call(
            "read-document",
            "collection_name",
            "people",
            "document_key_or_id",
            "7",
            "transaction_id",
            id)
        .data();
    client.call("abort-transaction", "transaction_id", id).data();
    assertThat(sandbox.stored("people")).hasSize(2);
  }

  @Test
  void anUpsertMatchesAnInnerObjectByItsFields() {
    sandbox.collection("homes", "{_key: 'h', place: {city: 'Rome', zip: 100}}");

    start(ScriptRuntime.SIDECAR)
        .confirmed(
            TOOL,
            changes(
                "{action: 'upsert', collection_name: 'homes', search_fields: {place: {city: 'Rome'}}, document_data: {n: 1}}"))
        .data();

    assertThat(sandbox.stored("homes"))
        .containsExactly(json("{_key: 'h', place: {city: 'Rome', zip: 100}, n: 1}"));
  }
}
