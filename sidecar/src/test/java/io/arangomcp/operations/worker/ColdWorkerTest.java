package io.arangomcp.operations.worker;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StdioClient;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A preview's time does not run while its worker starts, which takes longer than this one has. */
class ColdWorkerTest {
  /** Workers are shared only under equal settings, so an idle time of its own finds none. */
  private static final AtomicInteger IDLE_SECONDS = new AtomicInteger(2);

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private StdioClient client;

  @BeforeEach
  void start() {
    sandbox.collection("stock", "{_key: 'bolt'}");
    client =
        sandbox.start(
            "admin",
            "MCP_PREVIEW_SECONDS",
            "1",
            "MCP_CONFIRMATION_MODE",
            "client",
            "ENABLE_JS_TRANSACTIONS",
            "true",
            "MCP_JS_WORKER_IDLE_SECONDS",
            String.valueOf(IDLE_SECONDS.incrementAndGet()));
  }

  @Test
  void aScriptHasItsDryRun() {
    JsonNode preview =
        client
            .call(
                "execute-transaction",
                "command",
                "function () { require('@arangodb').db.stock.insert({}); }",
                "write",
                List.of("stock"),
                "dry_run",
                true)
            .data();

    assertThat(preview.path("would_change").asInt()).isOne();
  }

  @Test
  void aToolThatRunsInTheWorkerHasItsDryRun() {
    JsonNode preview =
        client
            .call(
                "apply-changes",
                "changes",
                json("[{action: 'remove', collection_name: 'stock', document_key: 'bolt'}]"),
                "dry_run",
                true)
            .data();

    assertThat(preview.path("would_change").asInt()).isOne();
  }

  @Test
  void theApproverOfANamedTransactionSeesItsPreview() {
    client.initialize("2025-06-18", json("{elicitation: {}}"));
    CompletableFuture<ToolReply> reply =
        client.callLater(
            "run-named-transaction",
            Json.object("name", "delete-vertex", "params", json("{id: 'stock/bolt'}")));
    JsonNode question = client.nextMessage();
    client.send(
        Json.object(
            "jsonrpc", "2.0", "id", question.get("id"), "result", json("{action: 'decline'}")));

    assertThat(question.at("/params/message").asText()).contains("It would change 1 document.");
    assertThat(Await.result(reply).isError()).isTrue();
  }
}
