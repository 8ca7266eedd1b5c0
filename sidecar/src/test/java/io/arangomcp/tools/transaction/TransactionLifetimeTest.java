package io.arangomcp.tools.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.faults.Fault;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StdioClient;
import io.arangomcp.testing.ToolReply;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A stream transaction that meets time, a fault or the end of its client. */
@Tag("cluster")
class TransactionLifetimeTest extends StreamTransactionFixture {
  /** Time passes for the sidecar and for ArangoDB, with the sidecar's upkeep running. */
  private void idle(int seconds) {
    for (int passed = 0; passed < seconds; passed += 10) {
      sandbox.simulator().advanceClock(Duration.ofSeconds(10));
      sandbox.clock().advance(Duration.ofSeconds(10));
      sandbox.sidecar().keepUp();
    }
  }

  @Test
  void itOutlivesArangoDbsIdleLimit() {
    begin();
    insert("a").data();

    idle(240);

    commit().data();
    assertThat(sandbox.stored("notes")).hasSize(2);
  }

  @Test
  void itEndsWithItsLifetime() {
    begin("MCP_TRANSACTION_LIFETIME_SECONDS", "90");
    insert("a").data();

    idle(90);

    Sandbox.awaitIdle(sandbox.simulator());
    assertThat(commit().error("1654")).contains("expired");
    assertThat(status()).isEqualTo("aborted");
    assertThat(sandbox.stored("notes")).isEqualTo(BEFORE);
  }

  @Test
  void itsLocksAreFreeOnceItIsSaidToHaveExpired() {
    begin("MCP_TRANSACTION_LIFETIME_SECONDS", "2");
    insert("a").data();
    sandbox.clock().advance(Duration.ofSeconds(3));

    assertThat(status()).isEqualTo("aborted");

    sandbox.db().post("/_api/document/notes", Map.of("_key", "a")).ok();
    assertThat(sandbox.stored("notes")).hasSize(2);
  }

  @Test
  void oneThatExpiresJustAsItIsCommittedIsNotReportedAsCommitted() {
    begin();
    insert("a").data();
    // ArangoDB then aborts it, and answers the commit as if that had worked.
    sandbox
        .simulator()
        .faults()
        .on("PUT", "/_api/transaction/")
        .answer(Reply.result(200, Json.object("id", id, "status", "committed")));
    Fault asked = sandbox.simulator().faults().on("GET", "/_api/transaction/").stallReply();
    ObjectNode arguments = Json.object("transaction_id", id);
    CompletableFuture<ToolReply> commit =
        client.callLater(
            COMMIT,
            arguments.deepCopy().put("confirmation_token", client.token(COMMIT, arguments)));

    asked.awaitHit();
    sandbox.db().delete("/_api/transaction/" + id).ok();
    asked.close();

    Await.result(commit).error("1654");
    assertThat(status()).isEqualTo("aborted");
    assertThat(sandbox.stored("notes")).isEqualTo(BEFORE);
  }

  @Test
  void oneThatArangoDbLostIsReportedAsAborted() {
    begin();
    insert("a").data();

    sandbox.simulator().faults().restart();

    assertThat(commit().error("1654")).contains("ArangoDB dropped it");
    assertThat(sandbox.stored("notes")).isEqualTo(BEFORE);
  }

  @Test
  void aCommitWithoutAnAnswerIsUnknownUntilItsStatusIsAskedFor() {
    begin();
    insert("a").data();
    Fault lost = sandbox.simulator().faults().on("PUT", "/_api/transaction/").always().loseReply();

    assertThat(commit().error("write_outcome_unknown")).contains("transaction-status");

    assertThat(status()).isEqualTo("committed");
    assertThat(lost.hits()).isOne();
    assertThat(sandbox.stored("notes")).hasSize(2);
  }

  @Test
  void itIsAbortedWhenItsStdioClientLeaves() {
    StdioClient leaving = sandbox.start("developer");
    begin(leaving);
    insert("a").data();

    leaving.close();

    assertThat(sandbox.db().get("/_api/transaction").ok().path("transactions")).isEmpty();
    assertThat(sandbox.stored("notes")).isEqualTo(BEFORE);
  }
}
