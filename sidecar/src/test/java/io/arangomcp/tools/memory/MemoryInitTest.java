package io.arangomcp.tools.memory;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testing.CommandResult;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.TestEmbeddings;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code memory init} makes of a store that something else set up. */
class MemoryInitTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  @AutoClose final TestEmbeddings endpoint = MemoryFixture.endpoint();
  private final MemoryFixture memory = new MemoryFixture(sandbox);

  private void store(int count, String fields) {
    memory.init();
    memory.insert(
        "shared_patterns",
        IntStream.range(100, 100 + count)
            .mapToObj(i -> MemoryFixture.pattern("at " + i, fields).put("_key", "p" + i)));
  }

  private JsonNode vectorIndex(String metric, int lists) {
    String definition =
        "{name: 'theirs', type: 'vector', fields: ['embedding'], params: {metric: '%s', dimension: 2, nLists: %d}}"
            .formatted(metric, lists);
    return sandbox.db().post("/_api/index?collection=shared_patterns", json(definition)).ok();
  }

  private String searchMode() {
    return sandbox
        .start("developer", endpoint.settings())
        .call("pattern-search", "query_text", "at 100")
        .data()
        .at("/result/mode")
        .asText();
  }

  @Test
  void anUntrainedIndexIsNamedAndOnceDroppedIsReplaced() {
    store(2, "{embedding: [1, 0]}");
    JsonNode index = vectorIndex("cosine", 100);

    assertThat(memory.init(endpoint.settings()))
        .contains("by keywords", "\"theirs\" is not trained");
    assertThat(searchMode()).isEqualTo("bm25");

    sandbox.db().delete("/_api/index/" + index.path("id").asText()).ok();
    assertThat(memory.init(endpoint.settings())).contains("new vector index");
    assertThat(searchMode()).isEqualTo("hybrid+graph");
  }

  @Test
  void anIndexOfAnotherMetricGetsACosineOneBesideIt() {
    store(2, "{embedding: [1, 0]}");
    vectorIndex("l2", 1);

    assertThat(memory.init(endpoint.settings())).contains("new vector index");
    assertThat(searchMode()).isEqualTo("hybrid+graph");
  }

  @Test
  void aRunThatFailsSaysWhereAndTheNextGoesOnFromThere() {
    store(66, "{}");
    sandbox
        .db()
        .patch(
            "/_api/document/shared_patterns/p165",
            json("{problem_description: '', solution_summary: ''}"))
        .ok();

    CommandResult failed = sandbox.run(sandbox.variables(endpoint.settings()), "memory", "init");

    assertThat(failed.status()).isNotZero();
    assertThat(failed.err()).contains("empty text", "from \"p164\" to \"p165\"");
    sandbox.db().delete("/_api/document/shared_patterns/p165").ok();
    assertThat(memory.init(endpoint.settings()))
        .contains("Patterns embedded: 1.", "new vector index");
  }
}
