package io.arangomcp.tools.transaction;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.CatalogueClient;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StateDatabase;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UndoToolsTest {
  private static final String UNDO = "undo-change";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private JsonNode original;

  @BeforeEach
  void createPeople() {
    sandbox.collection(
        "people",
        "{_key: 'a', age: 1, big: 9007199254740993, nothing: null}",
        "{_key: 'b', age: 1}");
    original = sandbox.stored("people");
  }

  private static ObjectNode inPeople(String arguments) {
    return ((ObjectNode) json(arguments)).put("collection_name", "people");
  }

  private static String changeOf(ToolReply reply) {
    assertThat(reply.meta().has("change_id")).as(reply.text()).isTrue();
    return reply.meta().path("change_id").asText();
  }

  private static String setAge(McpClient client, int age) {
    return changeOf(
        client.call("update-document", inPeople("{document_data: {_key: 'a', age: " + age + "}}")));
  }

  @Test
  void changesAreTakenBackOneAfterAnotherAndAnUndoCanBeUndone() {
    McpClient client = sandbox.start("developer");
    String first = setAge(client, 2);
    String second = setAge(client, 3);

    assertThat(client.call(UNDO, "change_id", first).error("undo_conflict")).contains("people/a");
    String undoOfSecond = changeOf(client.call(UNDO, "change_id", second));
    String undoOfFirst = changeOf(client.call(UNDO, "change_id", first));
    assertThat(sandbox.stored("people")).isEqualTo(original);
    client.call(UNDO, "change_id", first).error("undo_conflict");

    JsonNode listed = client.call("list-changes").data().path("changes");
    assertThat(each(listed, "change_id")).containsExactly(undoOfFirst, undoOfSecond, second, first);
    assertThat(each(listed, "undone_by")).containsExactly("", "", undoOfSecond, undoOfFirst);
    client.call(UNDO, "change_id", undoOfFirst).data();
    assertThat(sandbox.stored("people").at("/0/age").asInt()).isEqualTo(2);
  }

  private void createSeats() {
    sandbox.collection("seats", "{_key: 'a', seat: 1}", "{_key: 'b', seat: 2}");
    sandbox
        .db()
        .post(
            "/_api/index?collection=seats",
            json("{type: 'persistent', fields: ['seat'], unique: true}"))
        .ok();
  }

  private static String swapSeats(McpClient client) {
    JsonNode swap = json("[{_key: 'a', seat: 0}, {_key: 'b', seat: 1}, {_key: 'a', seat: 2}]");
    return changeOf(
        client.call("update-documents-bulk", "collection_name", "seats", "documents_data", swap));
  }

  @Test
  void tradedUniqueValuesStayWhereTheCallerMayNotUpdateOrDelete() {
    createSeats();
    StateDatabase state = StateDatabase.create(sandbox);
    McpClient denied =
        sandbox.start("developer", state.settings("MCP_DENIED_TOOLS", "update-document"));
    String swapped = swapSeats(sandbox.start("developer", state.settings()));
    assertThat(denied.call(UNDO, "change_id", swapped).error("tool_error"))
        .contains("update-document");
    assertThat(sandbox.start("readonly").call(UNDO, "change_id", swapped).text())
        .contains("not enabled");
    assertThat(each(sandbox.stored("seats"), "seat")).containsExactly("2", "1");

    sandbox.db().delete("/_api/collection/seats").ok();
    createSeats();
    McpClient ruled = new RulesFixture(sandbox).start("developer", "allow: [read, insert, update]");
    ruled.call(UNDO, "change_id", swapSeats(ruled)).error("1210");
    assertThat(each(sandbox.stored("seats"), "seat")).containsExactly("2", "1");
  }

  @Test
  void tradedUniqueValuesGoBackUnlessAnotherDocumentHasTakenOne() {
    createSeats();
    JsonNode before = sandbox.stored("seats");
    McpClient client = sandbox.start("developer");

    String swapped = swapSeats(client);
    ToolReply undone = client.call(UNDO, "change_id", swapped);
    assertThat(sandbox.stored("seats")).isEqualTo(before);
    assertThat(client.call("list-changes").data().at("/changes/0/updated").asInt()).isEqualTo(2);
    client.call(UNDO, "change_id", changeOf(undone)).data();
    assertThat(each(sandbox.stored("seats"), "seat")).containsExactly("2", "1");

    String moved =
        changeOf(
            client.call(
                "update-document",
                "collection_name",
                "seats",
                "document_data",
                json("{_key: 'a', seat: 3}")));
    sandbox.db().post("/_api/document/seats", json("{_key: 'c', seat: 2}")).ok();
    client.call(UNDO, "change_id", moved).error("1210");
    assertThat(each(sandbox.stored("seats"), "seat")).containsExactly("3", "1", "2");
  }

  @Test
  void aDeleteFromACollectionThatMakesItsOwnKeysSaysThatItIsFinal() {
    assertDeleteIsFinal("{name: 'log', keyOptions: {allowUserKeys: false}}");
  }

  @Test
  @Tag("cluster")
  void soDoesOneFromACollectionThatIsShardedByAField() {
    assumeTrue(
        sandbox.db().get("/_admin/server/role").ok().path("role").asText().equals("COORDINATOR"));
    assertDeleteIsFinal("{name: 'log', numberOfShards: 3, shardKeys: ['region']}");
  }

  private void assertDeleteIsFinal(String definition) {
    sandbox.db().post("/_api/collection", json(definition)).ok();
    JsonNode key =
        sandbox.db().post("/_api/document/log", json("{region: 'eu'}")).ok().path("_key");
    McpClient client = sandbox.start("developer");
    ObjectNode deletion = Json.object("collection_name", "log", "document_key_or_id", key);

    assertThat(
            client
                .call("delete-document", deletion.deepCopy().put("dry_run", true))
                .data()
                .path("not_undoable")
                .asText())
        .contains("makes its own keys");
    JsonNode meta = client.confirmed("delete-document", deletion).meta();
    assertThat(meta.path("not_undoable").asText()).contains("makes its own keys");
    assertThat(meta.has("change_id")).isFalse();
  }

  @Test
  void anUndoneChangeIsUndoneOnceUntilItsUndoIsUndone() {
    McpClient client = sandbox.start("developer");
    String change =
        changeOf(client.confirmed("delete-document", inPeople("{document_key_or_id: 'a'}")));
    String undo = changeOf(client.call(UNDO, "change_id", change));
    sandbox.db().delete("/_api/document/people/a").ok();

    assertThat(client.call(UNDO, "change_id", change).error("undo_conflict"))
        .contains("undone already", undo);
    assertThat(sandbox.stored("people")).hasSize(1);

    String update =
        changeOf(client.call("update-document", inPeople("{document_data: {_key: 'b', age: 5}}")));
    client.call(UNDO, "change_id", changeOf(client.call(UNDO, "change_id", update))).data();
    client.call(UNDO, "change_id", update).data();
    assertThat(each(sandbox.stored("people"), "age")).containsExactly("1");
  }

  @Test
  void skipPutsBackAllButTheDocumentsEditedSince() {
    McpClient client = sandbox.start("developer");
    String change =
        changeOf(
            client.confirmed(
                "execute-aql-query",
                "aql_query",
                "FOR p IN people UPDATE p WITH {age: 7} IN people"));
    sandbox.db().query("UPDATE 'b' WITH {mine: true} IN people", Map.of());

    JsonNode preview =
        client.call(UNDO, "change_id", change, "on_conflict", "skip", "dry_run", true).data();
    JsonNode undone = client.call(UNDO, "change_id", change, "on_conflict", "skip").data();

    assertThat(List.of(preview, undone))
        .allSatisfy(data -> assertThat(data.path("skipped")).isEqualTo(json("['people/b']")));
    assertThat(each(sandbox.stored("people"), "age")).containsExactly("1", "7");
  }

  @Test
  void aDocumentThatIsOlderThanTheSchemaGoesBackUnlessTheSchemaIsNewerThanTheChange() {
    String rule =
        "{schema: {level: 'strict', message: 'no', rule: {properties: {age: {minimum: %d}}}}}";
    sandbox.db().put("/_api/collection/people/properties", json(rule.formatted(18))).ok();
    McpClient client = sandbox.start("developer");

    client.call(UNDO, "change_id", setAge(client, 30)).data();
    client
        .call(
            UNDO,
            "change_id",
            changeOf(client.confirmed("delete-document", inPeople("{document_key_or_id: 'b'}"))))
        .data();
    assertThat(sandbox.stored("people")).isEqualTo(original);

    String change = setAge(client, 30);
    sandbox.db().put("/_api/collection/people/properties", json(rule.formatted(21))).ok();
    client.call(UNDO, "change_id", change).error("1620");
  }

  @Test
  void computedFieldsThatAnUndoCannotRestoreAreNamedBeforeAndAfter() {
    sandbox
        .db()
        .put(
            "/_api/collection/people/properties",
            json(
                "{computedValues: [{name: 'stamp', expression: 'RETURN RAND()', overwrite: true, computeOn: ['insert', 'update', 'replace']}]}"))
        .ok();
    McpClient client = sandbox.start("developer");
    JsonNode named = json("['people.stamp']");

    JsonNode preview =
        client.call("delete-document", inPeople("{document_key_or_id: 'a', dry_run: true}")).data();
    String first = setAge(client, 2);
    JsonNode undone = client.call(UNDO, "change_id", setAge(client, 3)).data();
    client.call(UNDO, "change_id", first).data();

    assertThat(preview.path("undo_recomputes")).isEqualTo(named);
    assertThat(undone.path("recomputed_fields")).isEqualTo(named);
    assertThat(sandbox.stored("people").at("/0/age").asInt()).isOne();
  }

  @Test
  void aDroppedCollectionReturnsWithItsDefinitionAndItsEarlierChangesCanStillBeUndone() {
    createSeats();
    sandbox
        .db()
        .put(
            "/_api/collection/seats/properties",
            json(
                "{waitForSync: true, schema: {level: 'strict', message: 'no', rule: {required: ['row']}}}"))
        .ok();
    JsonNode stored = sandbox.stored("seats");
    Supplier<List<JsonNode>> definition =
        () ->
            List.of(
                ((ObjectNode) sandbox.db().get("/_api/collection/seats/properties").ok())
                    .retain("type", "waitForSync", "schema", "numberOfShards"),
                ((ObjectNode)
                        sandbox.db().get("/_api/index?collection=seats").ok().at("/indexes/1"))
                    .without(List.of("id", "selectivityEstimate")));
    List<JsonNode> defined = definition.get();
    McpClient client = sandbox.start("admin");
    String update =
        changeOf(
            client.call(
                "update-document",
                "collection_name",
                "seats",
                "document_data",
                json("{_key: 'a', row: 1}")));

    JsonNode preview =
        client.call("delete-collection", "collection_name", "seats", "dry_run", true).data();
    String drop = changeOf(client.confirmed("delete-collection", "collection_name", "seats"));
    assertThat(client.call(UNDO, "change_id", update).error("undo_conflict"))
        .contains("undo that first");
    assertThat(
            client.call(UNDO, "change_id", drop, "dry_run", true).data().path("inserted").asInt())
        .isEqualTo(2);
    client.call(UNDO, "change_id", drop).data();
    client.call(UNDO, "change_id", update).data();

    assertThat(preview.has("not_undoable")).isFalse();
    assertThat(preview.path("would_change").asInt()).isEqualTo(2);
    assertThat(sandbox.stored("seats")).isEqualTo(stored);
    assertThat(definition.get()).isEqualTo(defined);
  }

  @Test
  void aTruncateIsUndoneWhetherAScriptOrTheApiMadeIt() {
    McpClient client =
        sandbox.start("admin", CatalogueClient.withApi(sandbox, "ENABLE_JS_TRANSACTIONS", "true"));

    ObjectNode people = Json.object("collection-name", "people");
    people.put("confirmation_token", client.token("truncateCollection", people));

    String raw =
        changeOf(
            client.call(
                "execute-operation", "operation", "truncateCollection", "arguments", people));
    assertThat(sandbox.stored("people")).isEmpty();
    client.call(UNDO, "change_id", raw).data();
    String scripted =
        changeOf(
            client.confirmed(
                "execute-transaction",
                "command",
                "function () { require('@arangodb').db.people.truncate(); }",
                "write",
                List.of("people")));
    assertThat(sandbox.stored("people")).isEmpty();
    client.call(UNDO, "change_id", scripted).data();

    assertThat(sandbox.stored("people")).isEqualTo(original);
  }

  @Test
  void anEditOfAFieldThatIsComputedOnlyByDefaultIsAConflict() {
    sandbox
        .db()
        .put(
            "/_api/collection/people/properties",
            json("{computedValues: [{name: 'status', expression: 'RETURN 0', overwrite: false}]}"))
        .ok();
    McpClient client = sandbox.start("developer");
    String change = setAge(client, 2);
    sandbox.db().query("UPDATE 'a' WITH {status: 1} IN people", Map.of());

    client.call(UNDO, "change_id", change).error("undo_conflict");
  }

  @Test
  void skipPassesOverDocumentsWhoseUniqueValueHasBeenTaken() {
    createSeats();
    McpClient client = sandbox.start("developer");
    String change =
        changeOf(
            client.confirmed(
                "execute-aql-query",
                "aql_query",
                "FOR s IN seats UPDATE s WITH {seat: s.seat + 10} IN seats"));
    sandbox.db().post("/_api/document/seats", json("{_key: 'c', seat: 1}")).ok();

    assertThat(client.call(UNDO, "change_id", change, "on_conflict", "skip").data().path("skipped"))
        .isEqualTo(json("['seats/a']"));
    assertThat(each(sandbox.stored("seats"), "seat")).containsExactly("11", "2", "1");

    String removal =
        changeOf(
            client.confirmed("execute-aql-query", "aql_query", "FOR s IN seats REMOVE s IN seats"));
    sandbox.db().post("/_api/document/seats", json("{_key: 'd', seat: 2}")).ok();
    assertThat(
            client.call(UNDO, "change_id", removal, "on_conflict", "skip").data().path("skipped"))
        .isEqualTo(json("['seats/b']"));
    assertThat(each(sandbox.stored("seats"), "_key")).containsExactly("a", "c", "d");
  }

  @Test
  void aChangeIsNeverAppliedToAnotherCollectionOfTheSameName() {
    McpClient client = sandbox.start("developer");
    String change =
        changeOf(client.confirmed("delete-document", inPeople("{document_key_or_id: 'a'}")));
    sandbox.db().delete("/_api/collection/people").ok();
    sandbox.collection("people");

    assertThat(client.call(UNDO, "change_id", change).error("undo_conflict")).contains("another");
    assertThat(sandbox.stored("people")).isEmpty();
  }

  @Test
  void nothingIsPutBackIfOneDocumentHasChangedSince() {
    McpClient client = sandbox.start("developer");
    String change =
        changeOf(client.confirmed("delete-documents-bulk", inPeople("{filters: {age: 1}}")));
    sandbox.db().post("/_api/document/people", json("{_key: 'b', mine: true}")).ok();

    ToolReply refused = client.call(UNDO, "change_id", change);

    refused.error("undo_conflict");
    assertThat(refused.details().path("changed_since")).isEqualTo(json("['people/b']"));
    assertThat(sandbox.stored("people")).isEqualTo(json("[{_key: 'b', mine: true}]"));
  }

  @Test
  void undoingAnInsertIsADelete() {
    RulesFixture rules = new RulesFixture(sandbox);
    McpClient client = rules.start("developer", "allow: [read, insert]");
    ToolReply partial =
        client.call(
            "create-documents-bulk", inPeople("{documents_data: [{_key: 'a'}, {_key: 'z'}]}"));
    partial.error("partial_failure");
    String change = changeOf(partial);

    client.confirmed(UNDO, "change_id", change).error("access_denied");
    rules.change("hidden_collections: [people]");
    assertThat(client.call("list-changes").data().path("changes")).isEmpty();
    assertThat(client.confirmed(UNDO, "change_id", change).error("tool_error"))
        .contains("no change");
    rules.change("version: 1");
    client.call(UNDO, "change_id", change).error("confirmation_required");
    assertThat(
            client.call(UNDO, "change_id", change, "dry_run", true).data().path("removed").asInt())
        .isOne();
    client.confirmed(UNDO, "change_id", change).data();
    assertThat(sandbox.stored("people")).isEqualTo(original);
  }

  @Test
  void aDeniedToolsWorkIsNotDoneByAnUndo() {
    McpClient client = sandbox.start("developer", "MCP_DENIED_TOOLS", "delete-document");
    String change = changeOf(client.call("create-document", inPeople("{document_data: {x: 1}}")));

    assertThat(client.confirmed(UNDO, "change_id", change).error("tool_error"))
        .contains("delete-document");
    assertThat(sandbox.stored("people")).hasSize(3);
  }

  @Test
  void aCommitIsUndoneWholeOnAnotherReplicaAndOnlyByItsActor() {
    StateDatabase state = StateDatabase.create(sandbox);
    McpClient first = sandbox.startHttp("developer", state.settings()).client();
    String id =
        first
            .call("begin-transaction", "write", List.of("people"))
            .data()
            .path("transaction_id")
            .asText();
    ToolReply inside =
        first.call(
            "update-document",
            inPeople("{document_data: {_key: 'a', text: '" + "x".repeat(3000) + "'}}")
                .put("transaction_id", id));
    first
        .call("delete-document", inPeople("{document_key_or_id: 'a'}").put("transaction_id", id))
        .data();
    first
        .call(
            "upsert-document",
            inPeople("{search_fields: {n: 1}, document_data: {n: 1}}").put("transaction_id", id))
        .data();
    String change = changeOf(first.confirmed("commit-transaction", "transaction_id", id));
    sandbox.stopLatest();

    McpClient otherActor = sandbox.start("developer", state.settings());
    assertThat(otherActor.call("list-changes").data().path("changes")).isEmpty();
    otherActor.confirmed(UNDO, "change_id", change).error("tool_error");
    sandbox
        .startHttp("developer", state.settings())
        .client()
        .confirmed(UNDO, "change_id", change)
        .data();

    assertThat(inside.meta().has("change_id")).isFalse();
    assertThat(sandbox.stored("people")).isEqualTo(original);
  }

  @Test
  void aWriteThatCannotBeUndoneSaysSo() {
    sandbox.collection("spare", "{}", "{}");
    McpClient client = sandbox.start("admin", "MCP_UNDO_MAX_DOCUMENTS", "1");

    assertThat(
            List.of(
                client.confirmed(
                    "execute-aql-query", "aql_query", "INSERT {a: CALL('LENGTH', [])} INTO people"),
                client.confirmed("delete-documents-bulk", inPeople("{filters: {age: 1}}")),
                client.confirmed("delete-collection", "collection_name", "spare")))
        .allMatch(reply -> !reply.isError() && !reply.meta().has("change_id"))
        .extracting(reply -> reply.meta().path("not_undoable").asText())
        .satisfiesExactly(
            reason -> assertThat(reason).contains("user function"),
            reason -> assertThat(reason).contains("more than 1 documents"),
            reason -> assertThat(reason).contains("cannot keep"));
    assertThat(sandbox.stored("people")).hasSize(1);
    assertThat(client.call("list-changes").data().path("changes")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "MCP_UNDO_LIFETIME_SECONDS, 0, switched off",
    "MCP_DENIED_TOOLS, undo-change, not enabled"
  })
  void withoutUndoThePreviewAndTheResultSaySo(String setting, String value, String reason) {
    McpClient client = sandbox.start("developer", setting, value, "MCP_PREVIEW_SECONDS", "60");

    ToolReply preview =
        client.call("create-document", inPeople("{document_data: {x: 1}, dry_run: true}"));
    ToolReply real = client.call("create-document", inPeople("{document_data: {x: 1}}"));

    assertThat(preview.data().path("not_undoable").asText()).contains(reason);
    assertThat(real.meta().path("not_undoable").asText()).contains(reason);
    assertThat(real.meta().has("change_id")).isFalse();
  }
}
