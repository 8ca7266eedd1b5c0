package io.arangomcp.access.journal;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.ReceivedRequest;
import io.arangomcp.simulator.faults.Fault;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StateDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * That large and interleaved writes stay exact, and cost what they should. Costs are counted in
 * bytes.
 */
class JournalLoadTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private final List<ReceivedRequest> requests = new CopyOnWriteArrayList<>();

  @BeforeEach
  void listen() {
    sandbox.closing(sandbox.simulator().onRequest(requests::add));
    sandbox.collection("c");
  }

  @Test
  void anEditBetweenTwoBatchesOfAnImportSurvivesItsUndo() throws IOException {
    sandbox.db().post("/_api/document/c", json("{_key: 'k', price: 1}")).ok();
    Files.writeString(
        sandbox.directory().resolve("f.jsonl"),
        "{\"_key\": \"k\", \"price\": 2}\n"
            + "{}\n".repeat(999)
            + "{\"_key\": \"k\", \"price\": 3}\n");
    McpClient client =
        sandbox.start(
            "developer",
            "MCP_TOOLSETS",
            "files",
            "MCP_EXPORT_ROOT",
            sandbox.directory().toString());
    ObjectNode load =
        Json.object("path", "f.jsonl", "collection_name", "c", "on_duplicate", "update");
    Fault between =
        sandbox.simulator().faults().on("POST", "/_api/transaction/begin").after(1).stall();
    var reply =
        client.callLater(
            "import-data",
            load.deepCopy().put("confirmation_token", client.token("import-data", load)));
    between.awaitHit();
    sandbox.db().query("UPDATE 'k' WITH {note: 'theirs'} IN c", Map.of());
    between.close();
    JsonNode change = Await.result(reply).meta().path("change_id");

    assertThat(client.confirmed("undo-change", "change_id", change).error("undo_conflict"))
        .contains("c/k");
    client.confirmed("undo-change", "change_id", change, "on_conflict", "skip").data();
    assertThat(sandbox.stored("c")).isEqualTo(json("[{_key: 'k', price: 3, note: 'theirs'}]"));
  }

  private List<ReceivedRequest> patchesOfLargeDocuments(String... settings) {
    sandbox
        .db()
        .query(
            "FOR i IN 1..60 INSERT {_key: TO_STRING(i), t: @t} INTO c",
            Map.of("t", "x".repeat(100_000)));
    List<ObjectNode> patches =
        IntStream.rangeClosed(1, 60)
            .mapToObj(i -> Json.object("_key", "" + i, "seen", true))
            .toList();
    sandbox
        .start("developer", settings)
        .call("update-documents-bulk", "collection_name", "c", "documents_data", patches)
        .data();
    return requests.stream().filter(request -> request.method().equals("PATCH")).toList();
  }

  @Test
  void largeDocumentsComeBackAFewAtATime() {
    assertThat(patchesOfLargeDocuments())
        .isNotEmpty()
        .allSatisfy(request -> assertThat(request.json()).hasSizeLessThanOrEqualTo(20));
  }

  @Test
  void withUndoOffTheyDoNotComeBackAtAll() {
    assertThat(patchesOfLargeDocuments("MCP_UNDO_LIFETIME_SECONDS", "0"))
        .singleElement()
        .satisfies(
            request ->
                assertThat(request.parameters()).doesNotContainKeys("returnOld", "returnNew"));
  }

  @Test
  void aWriteInATransactionCostsNoMoreForThoseBeforeIt() {
    sandbox
        .db()
        .query(
            "FOR i IN 1..40 INSERT {_key: TO_STRING(i), t: @t} INTO c",
            Map.of("t", "x".repeat(1000)));
    McpClient client = sandbox.start("developer", StateDatabase.create(sandbox).settings());
    JsonNode id =
        client.call("begin-transaction", "write", List.of("c")).data().path("transaction_id");
    List<Integer> sent = new ArrayList<>();

    for (int i = 1; i <= 40; i++) {
      requests.clear();
      client
          .call(
              "update-document",
              "collection_name",
              "c",
              "document_data",
              Json.object("_key", "" + i, "n", i),
              "transaction_id",
              id)
          .data();
      sent.add(requests.stream().mapToInt(request -> request.body().length()).sum());
    }

    assertThat(sent.getLast()).isLessThan(2 * sent.getFirst());
    client.call("abort-transaction", "transaction_id", id).data();
  }
}
