package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testkit.ArangoHttp;
import io.arangomcp.testkit.SampleData;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

final class CursorTest extends SimulatorFixture {
  @Test
  void aCursorExpiresUnlessItIsRead() {
    String path =
        "/_api/cursor/"
            + run("{'query': 'FOR i IN 1..9 RETURN i', 'batchSize': 2, 'ttl': 600}")
                .ok()
                .path("id")
                .asText();
    simulator.advanceClock(Duration.ofSeconds(400));
    assertThat(root.post(path, null).ok().path("result")).isEqualTo(json("[3, 4]"));
    simulator.advanceClock(Duration.ofSeconds(400));
    assertThat(simulator.openCursors()).isOne();

    simulator.advanceClock(Duration.ofSeconds(400));
    assertError(root.post(path, null), 404, 1600);
  }

  @Test
  void aStreamRunsUntilItsLastBatchAndCanFailLate() {
    JsonNode first =
        run("{'query': 'FOR i IN 1..9 FILTER ASSERT(i < 4, @why) RETURN i', 'bindVars': {'why': 'late'}, 'batchSize': 2, 'count': true, 'options': {'stream': true}}")
            .ok();
    assertThat(first.has("count") || first.has("extra")).isFalse();
    assertThat(simulator.runningQueries()).isOne();

    assertError(root.post("/_api/cursor/" + first.path("id").asText(), null), 400, 1593);
    assertThat(simulator.runningQueries() + simulator.openCursors()).isZero();
  }

  @Test
  void aRunningQueryCanBeFoundAndKilled() {
    var reply =
        CompletableFuture.supplyAsync(
            () -> run("{'query': 'RETURN SLEEP(600)'}"), Thread::startVirtualThread);
    Conditions.await(() -> simulator.runningQueries() == 1);

    root.delete("/_api/query/" + root.get("/_api/query/current").ok().at("/0/id").asText()).ok();
    assertError(reply.join(), 410, 1500);
  }

  @Test
  void aKilledStreamFailsItsNextBatch() {
    String id =
        run("{'query': 'FOR i IN 1..9 RETURN i', 'batchSize': 2, 'options': {'stream': true}}")
            .ok()
            .path("id")
            .asText();
    root.delete("/_api/query/" + root.get("/_api/query/current").ok().at("/0/id").asText()).ok();

    assertThat(simulator.runningQueries()).isZero();
    assertError(root.post("/_api/cursor/" + id, null), 410, 1500);
  }

  @Test
  void limitsTimeAndMemory() {
    assertError(run("{'query': 'RETURN SLEEP(600)', 'options': {'maxRuntime': 0.05}}"), 410, 1500);
    assertThat(run("{'query': 'FOR i IN 1..100000 RETURN i', 'memoryLimit': 100000}").errorNum())
        .isEqualTo(32);
  }

  @Test
  void theSampleLoadsAndCanBeQueried() {
    SampleData.load(simulator.url(), "root", "secret", SampleData.DATABASE);

    assertThat(root.database(SampleData.DATABASE).query("RETURN LENGTH(teams)"))
        .isEqualTo(json("[5]"));
  }

  private ArangoHttp.Reply run(String body) {
    return root.post("/_api/cursor", json(body));
  }
}
