package io.arangomcp.gate;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PreviewAndCapTest {
  private static final String EXECUTE = "execute-aql-query";
  private static final String OVER_CAP = "max_changes_exceeded";
  private static final String TOUCH_ALL = "FOR p IN people UPDATE p WITH {seen: true} IN people";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private JsonNode untouched;

  @BeforeEach
  void createPeople() {
    sandbox.collection(
        "people", "{_key: 'a', age: 1}", "{_key: 'b', age: 1}", "{_key: 'c', age: 2}");
    untouched = people();
  }

  @AfterEach
  void noDocumentOrRevisionHasChanged() {
    assertThat(people()).isEqualTo(untouched);
  }

  private JsonNode people() {
    return sandbox.db().query("FOR p IN people SORT p._key RETURN p", Map.of());
  }

  private McpClient start(String... settings) {
    return sandbox.start(
        "admin",
        Stream.concat(Stream.of("MCP_PREVIEW_SECONDS", "60"), Stream.of(settings))
            .toArray(String[]::new));
  }

  private static ObjectNode inPeople(String arguments) {
    return ((ObjectNode) json(arguments)).put("collection_name", "people");
  }

  private static JsonNode dry(McpClient client, String tool, JsonNode arguments) {
    return client.call(tool, ((ObjectNode) arguments).put("dry_run", true)).data();
  }

  private static String begin(McpClient client, Object maxChanges) {
    return client
        .call("begin-transaction", "write", List.of("people"), "max_changes", maxChanges)
        .data()
        .path("transaction_id")
        .asText();
  }

  @Test
  void aPreviewShowsTheDocumentsAndNeedsNoConfirmation() {
    McpClient client = start();

    JsonNode update =
        dry(
            client,
            "update-document",
            inPeople("{document_data: {_key: 'a', name: 'Al'}, remove_fields: ['age']}"));
    JsonNode delete = dry(client, "delete-documents-bulk", inPeople("{filters: {age: 1}}"));

    assertThat(update.path("would_change").asInt()).isEqualTo(1);
    assertThat(update.path("sample"))
        .isEqualTo(
            json(
                "[{id: 'people/a', change: 'updated', fields: ['age', 'name'], before: {_key: 'a', age: 1}, after: {_key: 'a', name: 'Al'}}]"));
    assertThat(delete.path("removed").asInt()).isEqualTo(2);
    assertThat(each(delete.path("sample"), "id")).containsExactlyInAnyOrder("people/a", "people/b");
    assertThat(client.call("list-changes").data().path("changes")).isEmpty();
    assertThat(sandbox.auditEvents()).allMatch(event -> event.path("dry_run").asBoolean());
  }

  @Test
  void theSampleIsBoundedAndAQueryHasOneToo() {
    McpClient client = start();
    ObjectNode bulk = inPeople("{}");
    for (int i = 0; i < 50; i++) {
      bulk.withArrayProperty("documents_data").addObject().put("text", "x".repeat(5000));
    }

    JsonNode inserts = dry(client, "create-documents-bulk", bulk);
    JsonNode query = dry(client, EXECUTE, json("{aql_query: '" + TOUCH_ALL + "'}"));

    assertThat(inserts.path("inserted").asInt()).isEqualTo(50);
    assertThat(inserts.path("sample")).hasSize(10);
    assertThat(inserts.toString()).hasSizeLessThan(25_000);
    assertThat(query.path("collections")).isEqualTo(json("{people: 3}"));
    assertThat(query.path("sample")).hasSize(3);
    assertThat(query.has("not_undoable")).isFalse();
  }

  @Test
  void aPreviewFailsWhereTheWriteWould() {
    McpClient client = start();

    client
        .call("create-document", inPeople("{document_data: {_key: 'a'}, dry_run: true}"))
        .error("1210");
    ToolReply partial =
        client.call(
            "create-documents-bulk",
            inPeople("{documents_data: [{_key: 'a'}, {_key: 'z'}], dry_run: true}"));

    assertThat(partial.error("partial_failure")).contains("nothing was changed");
    assertThat(partial.details().path("would_change").asInt()).isEqualTo(1);
  }

  @Test
  void aDropReportsWhatWouldBeLost() {
    McpClient client = start();
    sandbox
        .db()
        .post(
            "/_api/index?collection=people",
            json("{type: 'persistent', name: 'by_age', fields: ['age']}"))
        .ok();

    assertThat(dry(client, "delete-collection", inPeople("{}")).path("would_lose"))
        .isEqualTo(
            json(
                "{action: 'drop collection', name: 'people', documents: 3, collections: {people: 3}}"));
    assertThat(
            dry(client, "delete-index", inPeople("{index_id_or_name: 'by_age'}"))
                .at("/would_lose/action")
                .asText())
        .isEqualTo("drop index");
    assertThat(sandbox.db().get("/_api/index?collection=people").ok().path("indexes")).hasSize(2);
    assertThat(
            dry(
                    start("ARANGO_DEFAULT_DB_NAME", "_system"),
                    "delete-database",
                    json("{database_name: '" + sandbox.name() + "'}"))
                .path("would_change")
                .asInt())
        .isEqualTo(3);
  }

  @Test
  void whatAnAbortCannotTakeBackHasNoPreview() {
    McpClient client = start();
    String transaction = begin(client, null);

    assertThat(
            client
                .call(EXECUTE, "aql_query", "RETURN CALL('LENGTH', [])", "dry_run", true)
                .error("preview_unavailable"))
        .contains("CALL");
    assertThat(
            client
                .call(
                    EXECUTE, "aql_query", TOUCH_ALL, "dry_run", true, "transaction_id", transaction)
                .error("preview_unavailable"))
        .contains("open transaction");
    assertThat(
            client
                .call("transaction-status", "transaction_id", transaction)
                .data()
                .path("status")
                .asText())
        .isEqualTo("running");
  }

  @Test
  void aSlowPreviewIsGivenUp() {
    assertThat(
            start("MCP_PREVIEW_SECONDS", "1")
                .call(EXECUTE, "aql_query", "INSERT {a: SLEEP(20)} INTO people", "dry_run", true)
                .error("preview_unavailable"))
        .contains("longer than 1 seconds");
  }

  @Test
  void aCommitsPreviewIsAllThatItsTransactionChanged() {
    McpClient client = start();
    String id = begin(client, null);
    for (String age : List.of("5", "6")) {
      client
          .call(
              "update-document",
              inPeople("{document_data: {_key: 'a', age: " + age + "}}").put("transaction_id", id))
          .data();
    }
    client
        .call("delete-document", inPeople("{document_key_or_id: 'b'}").put("transaction_id", id))
        .data();

    JsonNode preview = dry(client, "commit-transaction", json("{transaction_id: '" + id + "'}"));

    assertThat(preview.path("would_change").asInt()).isEqualTo(2);
    assertThat(preview.at("/sample/0/before/age").asInt()).isEqualTo(1);
    assertThat(preview.at("/sample/0/after/age").asInt()).isEqualTo(6);
    client.call("abort-transaction", "transaction_id", id).data();
  }

  @Test
  void aPreviewNeedsTheRightToWriteAndShowsNothingToWhoMayNotRead() {
    McpClient client = new RulesFixture(sandbox).start("admin", "allow: [update]");

    client
        .call("delete-document", inPeople("{document_key_or_id: 'a', dry_run: true}"))
        .error("access_denied");
    JsonNode update =
        dry(client, "update-document", inPeople("{document_data: {_key: 'a', x: 1}}"));

    assertThat(update.path("would_change").asInt()).isEqualTo(1);
    assertThat(update.has("sample")).isFalse();
  }

  @Test
  void aWriteOverTheCapChangesNothing() {
    McpClient client = start("MCP_MAX_CHANGES", "2");

    ToolReply ceiling = client.confirmed(EXECUTE, "aql_query", TOUCH_ALL, "max_changes", 100);
    client
        .call(
            "create-documents-bulk", inPeople("{documents_data: [{x: 1}, {x: 2}], max_changes: 1}"))
        .error(OVER_CAP);
    client
        .call("create-document", inPeople("{document_data: {x: 1}, max_changes: 0}"))
        .error(OVER_CAP);
    client
        .confirmed(EXECUTE, "aql_query", "INSERT {n: CALL('LENGTH', [])} INTO people")
        .error("aql_policy_denied");

    assertThat(ceiling.error(OVER_CAP)).contains("Nothing was changed");
    assertThat(ceiling.details().at("/limit/maximum").asInt()).isEqualTo(2);
    client
        .confirmed(
            "update-documents-bulk",
            inPeople("{filters: {age: 1}, remove_fields: ['age'], update_data: {x: 1}}"))
        .data();
    untouched = people();
    assertThat(each(untouched, "x")).containsExactly("1", "1", "");
  }

  @Test
  void theCeilingHoldsForWhatADropWouldLose() {
    sandbox.collection("few", "{}", "{}");
    McpClient client = sandbox.start("admin", "MCP_MAX_CHANGES", "2");

    client
        .confirmed("delete-collection", "collection_name", "people")
        .error("max_changes_exceeded");
    client
        .confirmed("delete-database", "database_name", sandbox.name())
        .error("max_changes_exceeded");
    client.confirmed("delete-collection", "collection_name", "few").data();

    assertThat(sandbox.db().get("/_api/collection/few").status()).isEqualTo(404);
  }

  @Test
  void aTransactionsWritesCountTogether() {
    McpClient client = start();
    String id = begin(client, 3);
    client.call(EXECUTE, "aql_query", TOUCH_ALL, "transaction_id", id).data();

    client
        .call("create-document", inPeople("{document_data: {x: 1}}").put("transaction_id", id))
        .error(OVER_CAP);

    client.confirmed("commit-transaction", "transaction_id", id).error("1654");
  }

  @Test
  void aScriptIsPreviewedAndCappedInTheWorker() {
    McpClient client = start("ENABLE_JS_TRANSACTIONS", "true");
    ObjectNode script = (ObjectNode) json("{write: ['people']}");
    ObjectNode swallowing =
        script
            .deepCopy()
            .put(
                "command",
                "function () { const db = require('@arangodb').db; for (const key of ['a', 'b']) { try { db.people.remove(key); } catch (e) {} } }");

    assertThat(dry(client, "execute-transaction", swallowing.deepCopy()).path("removed").asInt())
        .isEqualTo(2);
    client
        .confirmed("execute-transaction", swallowing.deepCopy().put("max_changes", 1))
        .error(OVER_CAP);
    assertThat(
            dry(
                    client,
                    "execute-transaction",
                    script.put(
                        "command", "function () { require('@arangodb').db.people.truncate(); }"))
                .at("/would_lose/documents")
                .asInt())
        .isEqualTo(3);
    assertThat(people()).isEqualTo(untouched);

    ToolReply allowed = client.confirmed("execute-transaction", swallowing.put("max_changes", 2));
    assertThat(allowed.meta().path("runtime").asText()).isEqualTo("sidecar");
    untouched = people();
    assertThat(untouched).hasSize(1);
  }

  @Test
  void theArgumentsAreListedOnlyWhereTheyCanBeUsed() {
    assertThat(sandbox.start("readonly").tools().toString())
        .doesNotContain("dry_run", "max_changes");
    assertThat(
            start()
                .tools()
                .valueStream()
                .filter(tool -> tool.at("/inputSchema/properties").has("dry_run")))
        .allMatch(tool -> !tool.at("/annotations/readOnlyHint").asBoolean())
        .extracting(tool -> tool.path("name").asText())
        .contains(
            "create-document",
            "upsert-document",
            EXECUTE,
            "delete-collection",
            "run-named-transaction");
  }
}
