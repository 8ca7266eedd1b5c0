package io.arangomcp.tools.memory;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.operations.ScriptRuntime;
import io.arangomcp.testing.InBothRuntimes;
import io.arangomcp.testing.TestIssuer;
import io.arangomcp.testing.ToolReply;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is recorded beside the patterns, and by whom. */
@Tag("cluster")
class AlertsAndOutcomesTest extends MemoryWritesFixture {
  @InBothRuntimes
  void aRepeatedAlertMergesAndAnotherWithTheSameKeyDoesNot(ScriptRuntime runtime) {
    use(runtime);

    assertThat(
            alert("{requirement: 'Refunds', evidence: 'none', detected_at: '2026-01-01'}")
                .data()
                .path("result"))
        .isEqualTo(json("{_key: 'shop_R-1', status: 'open', provenance_edge: true}"));
    alert("{status: 'closed', closed_at: '2026-02-01', closed_evidence: 'a test', evidence: ''}")
        .data();
    assertThat(alert("{req_id: 'R.1'}").data().at("/result/_key").asText()).isEqualTo("shop_R-1-2");

    assertThat(sandbox.stored("drift_alerts").get(0))
        .isEqualTo(
            json(
                """
                {_key: 'shop_R-1', project_id: 'shop', req_id: 'R 1', requirement: 'Refunds', classification: '',
                 status: 'closed', evidence: 'none', gap_description: '', detected_at: '2026-01-01T00:00:00Z',
                 detected_by: 'root', closed_at: '2026-02-01T00:00:00Z', closed_evidence: 'a test', closed_by: 'root'}"""));
    assertThat(each(sandbox.stored("alert_from_project"), "relation"))
        .containsExactly("alert_from_project", "alert_from_project");

    sandbox.db().delete("/_api/collection/alert_from_project").ok();
    assertThat(alert("{}").data().at("/result/provenance_edge").asBoolean(true)).isFalse();
    assertThat(sandbox.stored("drift_alerts").at("/0/status").asText()).isEqualTo("open");
  }

  @Test
  void outcomesAreCountedAndEveryWriteNamesItsCaller() throws IOException {
    TestIssuer issuer = new TestIssuer(sandbox);
    client = issuer.client(sandbox.startHttp("developer", issuer.settings()), "alice");
    String key = key("p", "{created_at: '2020-01-01'}");

    client.call("pattern-applied", "keys", List.of(key), "outcome", " FAILED ").data();
    assertThat(memory.stored(key).path("last_used").asText()).startsWith("2020");
    List<CompletableFuture<ToolReply>> calls =
        IntStream.range(0, 10)
            .mapToObj(_ -> client.callLater("pattern-applied", Json.object("keys", List.of(key))))
            .toList();
    calls.forEach(call -> call.join().data());
    IntStream.range(0, 10)
        .forEach(_ -> client.call("pattern-applied", "keys", List.of(key)).data());
    JsonNode last =
        client.call("pattern-applied", "keys", List.of(key, "gone", key)).data().path("result");
    alert("{}").data();
    client.call("pattern-search", "query_text", "p").data();

    assertThat(last)
        .isEqualTo(
            json(
                "{applied: [{_key: '%s', usage_count: 21, applied_worked: 21, applied_failed: 1}], count: 1, outcome: 'worked', not_found: ['gone']}"
                    .formatted(key)));
    JsonNode stored = memory.stored(key);
    assertThat(each(stored.path("apply_log"), "by")).hasSize(20).containsOnly("alice");
    assertThat(stored.path("last_used")).isEqualTo(stored.at("/apply_log/19/at"));
    assertThat(
            List.of(
                stored.path("saved_by"),
                stored.path("last_applied_by"),
                sandbox.stored("drift_alerts").at("/0/detected_by"),
                sandbox.stored("search_log").at("/0/by")))
        .containsOnly(Json.of("alice"));
  }
}
