package io.arangomcp.operations.named;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.operations.ScriptRuntime;
import io.arangomcp.testing.DirectAccess;
import io.arangomcp.testing.InBothRuntimes;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Runtimes;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The folders in js-transactions, and their examples in both runtimes. */
@Tag("no-foxx")
class ShippedTransactionsTest {
  private static final List<NamedTransaction> SHIPPED = new NamedTransactions(List.of()).all();

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void everyFolderIsShippedPassesTheCheckAndHasExamples() {
    List<NamedTransaction> checked =
        NamedTransactions.folders(Path.of("../js-transactions")).stream()
            .map(TransactionFolder::read)
            .toList();

    assertThat(checked)
        .map(NamedTransaction::script)
        .isEqualTo(SHIPPED.stream().map(NamedTransaction::script).toList());
    assertThat(checked)
        .hasSize(6)
        .allSatisfy(transaction -> assertThat(transaction.examples()).hasSizeGreaterThan(1));
  }

  /**
   * Each example is run through MCP and committed, so a failing one also shows that nothing is
   * kept.
   */
  @InBothRuntimes
  void theExamplesHold(ScriptRuntime runtime) {
    Runtimes.use(sandbox, runtime);
    McpClient client = sandbox.start("developer");
    createCollections();
    for (NamedTransaction transaction : SHIPPED) {
      for (Example example : transaction.examples()) {
        putInPlace(example);
        ObjectNode before = documents(example);
        ObjectNode arguments = Json.object("name", transaction.name(), "params", example.params());
        ToolReply reply =
            transaction.needsConfirmation()
                ? client.confirmed("run-named-transaction", arguments)
                : client.call("run-named-transaction", arguments);

        if (example.error() == null) {
          JsonNode result = Runtimes.dataFrom(runtime, reply).path("result");
          assertThat(example.mismatches(result, documents(example))).as(example.title()).isEmpty();
        } else {
          assertThat(reply.error(reply.code()))
              .as(example.title())
              .contains(example.error(), "Nothing was changed.");
          assertThat(documents(example)).as(example.title()).isEqualTo(before);
        }
      }
    }
  }

  @InBothRuntimes
  void anExampleCanBeTriedWithoutCommitting(ScriptRuntime runtime) {
    Runtimes.use(sandbox, runtime);
    sandbox.collection("accounts", "{_key: 'checking', balance: 1}");
    DirectAccess direct = new DirectAccess(sandbox, Sandbox.WORKERS);
    NamedTransaction transfer = new NamedTransactions(List.of()).get("transfer");
    Example right = transfer.examples().getFirst();
    Example wrong =
        new Example(
            "",
            right.given(),
            right.params(),
            json("{to_balance: 36}"),
            "no",
            (ObjectNode) json("{'accounts/savings': null}"));

    assertThat(right.tryOut(transfer, direct.operations(), direct.database(), runtime).mismatches())
        .isEmpty();
    assertThat(wrong.tryOut(transfer, direct.operations(), direct.database(), runtime).mismatches())
        .hasSize(3)
        .contains("The result.to_balance is 35, not 36.");
    assertThat(sandbox.stored("accounts")).isEqualTo(json("[{_key: 'checking', balance: 1}]"));
  }

  @Test
  void anOpenTransactionNeedsToDeclareOnlyTheCollectionsThatHoldTheVertexsEdges() {
    sandbox.collection("people", "{_key: 'a'}", "{_key: 'b'}");
    sandbox.edgeCollection("knows", "{_from: 'people/a', _to: 'people/b'}");
    sandbox.edgeCollection("owns", "{_from: 'people/b', _to: 'cars/1'}");
    McpClient client = sandbox.start("developer");
    JsonNode id =
        client
            .call("begin-transaction", "write", List.of("people", "knows"))
            .data()
            .path("transaction_id");

    ToolReply reply =
        client.confirmed(
            "run-named-transaction",
            "name",
            "delete-vertex",
            "params",
            json("{id: 'people/a'}"),
            "transaction_id",
            id);
    client.confirmed("commit-transaction", "transaction_id", id).data();

    assertThat(reply.data().at("/result/edges_deleted").asInt()).isOne();
    assertThat(sandbox.stored("knows")).isEmpty();
    assertThat(sandbox.stored("owns")).hasSize(1);
  }

  private void createCollections() {
    Map<String, Boolean> collections = new TreeMap<>();
    SHIPPED.forEach(
        transaction ->
            transaction.examples().forEach(example -> collections.putAll(example.collections())));
    collections.forEach(
        (name, edges) ->
            sandbox
                .db()
                .post("/_api/collection", Map.of("name", name, "type", edges ? 3 : 2))
                .ok());
  }

  private void putInPlace(Example example) {
    example
        .collections()
        .keySet()
        .forEach(name -> sandbox.db().put("/_api/collection/" + name + "/truncate", null).ok());
    example
        .given()
        .forEachEntry(
            (id, fields) -> {
              String[] parts = id.split("/", 2);
              sandbox
                  .db()
                  .post(
                      "/_api/document/" + parts[0],
                      ((ObjectNode) fields).deepCopy().put("_key", parts[1]))
                  .ok();
            });
  }

  private ObjectNode documents(Example example) {
    ObjectNode documents = Json.object();
    for (String name : example.collections().keySet()) {
      sandbox
          .db()
          .query("FOR d IN @@c RETURN d", Map.of("@c", name))
          .forEach(found -> documents.set(found.path("_id").asText(), found));
    }
    return documents;
  }
}
