package io.arangomcp.tools.memory;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testing.RulesFixture;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What every memory tool refuses. */
@Tag("cluster")
class MemoryRefusalsTest extends MemoryWritesFixture {
  @Test
  void badInputIsRefusedBeforeAnythingIsCreated() {
    assertThat(trySave("p", "{memory_type: 'gossip'}").error("tool_error")).contains("feedback");
    assertThat(trySave("p", "{created_at: '2026-02-30'}").error("tool_error")).contains("ISO time");
    assertThat(trySave(" ", "{}").error("tool_error")).contains("problem_description");
    assertThat(alert("{detected_at: 'yesterday'}").error("tool_error")).contains("detected_at");
    assertThat(
            client
                .call("pattern-applied", "keys", List.of("k"), "outcome", "broke")
                .error("tool_error"))
        .contains("worked, failed");
    assertThat(client.call("pattern-applied", "keys", List.of()).error("tool_error"))
        .contains("empty");
    assertThat(client.call("pattern-index", "document_key", "k").error("tool_error"))
        .contains("no memory store");
    trySave("p", "{dry_run: true}").error("preview_unavailable");
    assertThat(
            client.call("pattern-search", "query_text", "p").data().at("/result/count").asInt(-1))
        .isZero();

    assertThat(sandbox.db().get("/_api/collection?excludeSystem=true").ok().path("result"))
        .isEmpty();
  }

  @Test
  void onlyAMemoryStoreCanBeNamed() {
    memory.init();
    sandbox.collection("orders", "{_key: 'o', problem_description: 'p'}");
    JsonNode before = sandbox.stored("orders");

    assertThat(
            List.of(
                trySave("p", "{collection_name: 'orders'}"),
                trySave("p", "{collection_name: 'drift_alerts'}"),
                alert("{collection_name: 'orders'}"),
                client.call("pattern-index", "document_key", "o", "collection_name", "orders"),
                client.call("pattern-applied", "keys", List.of("o"), "collection_name", "orders"),
                client.call("pattern-search", "query_text", "p", "collection_name", "orders")))
        .allSatisfy(
            reply -> assertThat(reply.error("tool_error")).contains("is not a memory store"));
    assertThat(sandbox.stored("orders")).isEqualTo(before);

    sandbox.collection("team_patterns");
    sandbox
        .db()
        .post(
            "/_api/index?collection=team_patterns",
            json(
                "{type: 'persistent', fields: ['problem_category', 'project_type', 'created_at']}"))
        .ok();
    save("p", "{collection_name: 'team_patterns'}");
    assertThat(sandbox.stored("team_patterns")).hasSize(1);
  }

  @Test
  void rulesAndDenialsHold() {
    assertThat(sandbox.start("readonly").toolNames()).noneMatch(name -> name.contains("pattern"));
    client = sandbox.start("developer", "MCP_DENIED_TOOLS", "create-collection");
    assertThat(trySave("p", "{}").error("tool_error")).contains("memory init");
    memory.init();

    RulesFixture rules = new RulesFixture(sandbox);
    client = rules.start("developer", "hidden_collections: [shared_patterns]");
    trySave("p", "{}").error("access_denied");
    client = rules.start("developer", "hidden_collections: [project_registry]");
    String key = key("p", "{}");
    client = rules.start("developer", "allow: [read, insert]");
    trySave("q", "{supersedes_key: '" + key + "'}").error("access_denied");
    client.call("pattern-applied", "keys", List.of(key)).error("access_denied");

    assertThat(sandbox.stored("shared_patterns")).hasSize(1);
    assertThat(sandbox.stored("project_registry")).isEmpty();
  }
}
