package io.arangomcp.tools.knowledge;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.operations.ScriptRuntime;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.InBothRuntimes;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Runtimes;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UpsertToolsTest {
  private static final String ENTITY = "upsert-entity";
  private static final String RELATIONSHIP = "upsert-relationship";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @BeforeEach
  void createCollections() {
    sandbox.collection("authors");
    sandbox.collection("books");
    sandbox.edgeCollection("wrote");
  }

  private static ObjectNode author(String search, String data) {
    return Json.object(
        "collection_name", "authors", "search_fields", json(search), "document_data", json(data));
  }

  private static ObjectNode wrote(String author, String book) {
    return Json.object(
        "edge_collection_name", "wrote",
        "from_collection_name", "authors",
        "from_search_fields", Json.object("name", author),
        "to_collection_name", "books",
        "to_search_fields", Json.object("title", book));
  }

  private void uniqueIndex(String collection, String... fields) {
    sandbox
        .db()
        .post(
            "/_api/index?collection=" + collection,
            Map.of("type", "persistent", "unique", true, "fields", List.of(fields)))
        .ok();
  }

  private List<Integer> counts() {
    return List.of("authors", "books", "wrote").stream()
        .map(collection -> sandbox.stored(collection).size())
        .toList();
  }

  private static List<String> outcomes(ToolReply reply) {
    return reply.data().findValuesAsText("outcome");
  }

  @InBothRuntimes
  void anEntityIsCreatedThenMergedThenLeftAlone(ScriptRuntime runtime) {
    Runtimes.use(sandbox, runtime);
    McpClient client = sandbox.start("rag");
    String search = "{'id.serial': 9007199254740993, name: 'Zoe\u0308'}";

    JsonNode created =
        Runtimes.dataFrom(runtime, client.call(ENTITY, author(search, "{_key: 'z', id: {a: 1}}")));
    ObjectNode more = author(search, "{_key: 'z', id: {b: 2}, died: null}");
    JsonNode updated = client.call(ENTITY, more).data().path("entity");
    JsonNode repeated = client.call(ENTITY, more).data().path("entity");

    assertThat(each(Json.array(List.of(created.path("entity"), updated, repeated)), "outcome"))
        .containsExactly("created", "updated", "unchanged");
    assertThat(created.path("no_unique_index")).isEqualTo(json("['authors']"));
    assertThat(repeated.path("_rev")).isEqualTo(updated.path("_rev"));
    assertThat(outcomes(client.call(ENTITY, author(search, "{born: null}"))))
        .containsExactly("updated");
    assertThat(sandbox.stored("authors"))
        .isEqualTo(
            json(
                "[{_key: 'z', name: 'Zoe\u0308', id: {serial: 9007199254740993, a: 1, b: 2}, died: null, born: null}]"));
  }

  @InBothRuntimes
  @Tag("cluster")
  void sixteenConcurrentCallsLeaveOneOfEach(ScriptRuntime runtime) {
    Runtimes.use(sandbox, runtime);
    McpClient client = sandbox.start("rag");

    assertThat(race(client, RELATIONSHIP, wrote("Ann", "One"))).isEqualTo(3);
    assertThat(race(client, ENTITY, author("{name: 'Bob'}", "{born: 1}"))).isEqualTo(1);
    assertThat(counts()).containsExactly(2, 1, 1);

    uniqueIndex("authors", "name");
    uniqueIndex("books", "title");
    uniqueIndex("wrote", "_from", "_to");
    assertThat(race(client, RELATIONSHIP, wrote("Cy", "Two"))).isEqualTo(3);
    assertThat(race(client, ENTITY, author("{name: 'Di'}", "{born: 1}"))).isEqualTo(1);
    assertThat(counts()).containsExactly(4, 2, 2);
    assertThat(client.call(RELATIONSHIP, wrote("Cy", "Two")).data().has("no_unique_index"))
        .isFalse();
  }

  /** How many documents the 16 calls, which must all succeed and agree, say that they created. */
  private static long race(McpClient client, String tool, ObjectNode arguments) {
    List<ToolReply> replies =
        IntStream.range(0, 16).mapToObj(_ -> client.callLater(tool, arguments)).toList().stream()
            .map(Await::result)
            .toList();
    assertThat(replies.stream().map(reply -> reply.data().findValuesAsText("_id")).distinct())
        .hasSize(1);
    return replies.stream()
        .flatMap(reply -> outcomes(reply).stream())
        .filter("created"::equals)
        .count();
  }

  @Test
  void edgesAreToldApartByDirectionAndSearchFields() {
    McpClient client = sandbox.start("rag");
    ObjectNode selfLink =
        wrote("Ann", "")
            .put("to_collection_name", "authors")
            .set("to_search_fields", json("{name: 'Ann'}"));
    ObjectNode edited = wrote("Ann", "One").set("edge_search_fields", json("{role: 'editor'}"));
    ObjectNode drew = wrote("Ann", "One").set("edge_search_fields", json("{role: 'artist'}"));

    assertThat(outcomes(client.call(RELATIONSHIP, selfLink)))
        .containsExactly("created", "unchanged", "created");
    client.call(RELATIONSHIP, edited).data();
    client.call(RELATIONSHIP, drew).data();
    assertThat(outcomes(client.call(RELATIONSHIP, drew.set("edge_data", json("{year: 1999}")))))
        .containsExactly("unchanged", "unchanged", "updated");
    assertThat(client.call(RELATIONSHIP, wrote("Ann", "One")).error("10"))
        .contains("More than one", "edge_search_fields");
    assertThat(counts()).containsExactly(1, 1, 3);
  }

  @Test
  void aRelationshipIsAllOrNothingAndCanBeUndone() {
    Runtimes.use(sandbox, ScriptRuntime.SIDECAR);
    uniqueIndex("wrote", "isbn");
    McpClient client = sandbox.start("admin");
    ObjectNode first = wrote("Ann", "One").set("edge_data", json("{isbn: 1}"));
    ToolReply made = client.call(RELATIONSHIP, first);
    Runtimes.dataFrom(ScriptRuntime.SIDECAR, made);

    client
        .call(RELATIONSHIP, wrote("Bob", "Two").set("edge_data", json("{isbn: 1}")))
        .error("1210");
    assertThat(counts()).containsExactly(1, 1, 1);

    JsonNode before = sandbox.stored("authors");
    ToolReply merged = client.call(ENTITY, author("{name: 'Ann'}", "{born: 1}"));
    client.call("undo-change", "change_id", merged.meta().path("change_id")).data();
    assertThat(sandbox.stored("authors")).isEqualTo(before);
    client.confirmed("undo-change", "change_id", made.meta().path("change_id")).data();
    assertThat(counts()).containsExactly(0, 0, 0);
  }

  @Test
  void itIsPreviewedCappedAndJoinsATransaction() {
    McpClient client = sandbox.start("admin");

    JsonNode preview = client.call(RELATIONSHIP, wrote("Ann", "One").put("dry_run", true)).data();
    assertThat(preview.path("inserted").asInt()).isEqualTo(3);
    client
        .call(RELATIONSHIP, wrote("Ann", "One").put("max_changes", 2))
        .error("max_changes_exceeded");
    assertThat(counts()).containsExactly(0, 0, 0);

    String transaction =
        client
            .call("begin-transaction", "write", List.of("authors", "books", "wrote"))
            .data()
            .path("transaction_id")
            .asText();
    ObjectNode joined = wrote("Ann", "One").put("transaction_id", transaction);
    assertThat(client.call(RELATIONSHIP, joined).data().path("note").asText())
        .contains("exclusive");
    assertThat(outcomes(client.call(RELATIONSHIP, joined))).containsOnly("unchanged");
    assertThat(counts()).containsExactly(0, 0, 0);
    client.confirmed("commit-transaction", "transaction_id", transaction).data();
    assertThat(counts()).containsExactly(1, 1, 1);
    assertThat(outcomes(client.call(RELATIONSHIP, wrote("Ann", "One").put("max_changes", 0))))
        .containsOnly("unchanged");
  }

  @Test
  void whatCouldNotBeFoundAgainIsRefused() {
    McpClient client = sandbox.start("rag");
    Map.of(
            author("{}", "{}"), "is empty",
            author("{name: null}", "{}"), "no text, number or boolean",
            author("{age: {$gt: 3}}", "{}"), "no text, number or boolean",
            author("{name: 'Ann'}", "{name: 'Bob'}"), "contradict",
            author("{'a.b': 1}", "{a: 5}"), "contradict",
            author("{name: 'Ann'}", "{_rev: 'x'}"), "_rev",
            author("{_id: 'books/1'}", "{}"), "not in collection",
            author("{a: 1}", "{}").put("collection_name", "wrote"), "is an edge collection",
            author("{a: 1}", "{}").put("collection_name", "_users"), "system collection",
            author("{a: 1}", "{}").put("collection_name", "author"), "Did you mean authors")
        .forEach(
            (arguments, why) ->
                assertThat(client.call(ENTITY, arguments).error("tool_error")).contains(why));
    assertThat(
            client
                .call(RELATIONSHIP, wrote("A", "B").put("edge_collection_name", "books"))
                .error("tool_error"))
        .contains("is a document collection");
    assertThat(
            client
                .call(RELATIONSHIP, wrote("A", "B").set("edge_data", json("{_to: 'books/1'}")))
                .error("tool_error"))
        .contains("_from or _to");
    assertThat(counts()).containsExactly(0, 0, 0);
  }

  @Test
  void collectionsAreCreatedOnlyWhenAskedFor() {
    ObjectNode cites = wrote("Ann", "One").put("edge_collection_name", "cites");
    McpClient client = sandbox.start("rag");

    assertThat(client.call(RELATIONSHIP, cites).error("tool_error")).contains("create_collections");
    cites.put("create_collections", true);
    client.call(RELATIONSHIP, cites.deepCopy().put("dry_run", true)).error("preview_unavailable");
    assertThat(
            sandbox
                .start("rag", "MCP_DENIED_TOOLS", "create-collection")
                .call(RELATIONSHIP, cites)
                .error("tool_error"))
        .contains("denied");
    assertThat(client.call(RELATIONSHIP, cites).data().path("created_collections"))
        .isEqualTo(json("['cites']"));
    assertThat(sandbox.stored("cites")).hasSize(1);
  }

  @Test
  void aLargeCollectionIsNotScannedUnderTheLock() {
    sandbox.collection("many", "{_key: 'a', n: 1}", "{n: 2}", "{n: 3}");
    McpClient client = sandbox.start("rag", "MCP_MAX_SCAN_DOCUMENTS", "2");
    ObjectNode byNumber = author("{n: 2}", "{}").put("collection_name", "many");

    assertThat(client.call(ENTITY, byNumber).error("tool_error")).contains("3 documents");
    assertThat(
            outcomes(
                client.call(
                    ENTITY, author("{_id: 'many/a'}", "{}").put("collection_name", "many"))))
        .containsExactly("unchanged");
    sandbox
        .db()
        .post("/_api/index?collection=many", json("{type: 'persistent', fields: ['n']}"))
        .ok();
    assertThat(outcomes(client.call(ENTITY, byNumber))).containsExactly("unchanged");
  }

  @Test
  void itIsNoWayAroundAProfileADenialOrARule() {
    ObjectNode ann = author("{name: 'Ann'}", "{}");
    assertThat(
            sandbox
                .start("readonly", "MCP_TOOLSETS", "knowledge")
                .call(ENTITY, ann)
                .isUnavailable())
        .isTrue();
    assertThat(sandbox.start("rag", "MCP_DENIED_TOOLS", "upsert-document").toolNames())
        .doesNotContain(ENTITY, RELATIONSHIP);
    assertThat(sandbox.start("rag", "MCP_DENIED_TOOLS", "create-edge").toolNames())
        .contains(ENTITY)
        .doesNotContain(RELATIONSHIP);

    McpClient narrowed = new RulesFixture(sandbox).start("rag", "hidden_collections: [books]");
    assertThat(
            narrowed
                .call(RELATIONSHIP, wrote("Ann", "One").put("create_collections", true))
                .isError())
        .isTrue();
    assertThat(counts()).containsExactly(0, 0, 0);
    Runtimes.dataFrom(ScriptRuntime.SIDECAR, narrowed.call(ENTITY, ann));
  }
}
