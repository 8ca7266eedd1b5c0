package io.arangomcp.tools.memory;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static io.arangomcp.tools.memory.MemoryFixture.pattern;
import static io.arangomcp.tools.memory.MemoryFixture.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.operations.ScriptRuntime;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.testing.InBothRuntimes;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Runtimes;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class SavePatternTest extends MemoryWritesFixture {
  @InBothRuntimes
  void theFirstSaveCreatesTheStoreAndKeepsTheTextAsItWas(ScriptRuntime runtime) {
    use(runtime);
    String text = "Cafe\u0301 \"@@x\" 🙂 at 0";

    ToolReply reply =
        trySave(text, "{created_at: '2026-03-01T10:30:00.5+01:00', tags: ['t'], why: 'w'}");

    String key = Runtimes.dataFrom(runtime, reply).at("/result/_key").asText();
    assertThat(key).matches("shop_db_\\d{8}_\\d{6}");
    assertThat(sandbox.stored("shared_patterns"))
        .containsExactly(
            with(
                    """
                    {project_id: 'shop', project_type: 'other', problem_category: 'db', solution_summary: 'Mend it',
                     tags: ['t'], worked: true, importance: 5, source_file: '', memory_type: 'pattern', why: 'w',
                     created_at: '2026-03-01T09:30:00Z', last_used: '2026-03-01T09:30:00Z', saved_by: 'root',
                     valid_from: '2026-03-01T09:30:00Z', valid_to: null, usage_count: 0, embedding: [1, 0]}""",
                    "{}")
                .put("_key", key)
                .put("problem_description", text));
    assertThat(endpoint.received().getFirst().body().at("/input/0").asText())
        .isEqualTo(text + "\nMend it");
    assertThat(sandbox.stored("project_registry"))
        .isEqualTo(
            json(
                "[{_key: 'shop', project_id: 'shop', project_name: 'shop', project_type: 'other', open_gaps: 0, patterns_contributed: 0, last_sync: null, autocreated: true}]"));
    assertThat(sandbox.stored("pattern_from_project"))
        .isEqualTo(
            json(
                "[{_key: 'KEY__shop', _from: 'shared_patterns/KEY', _to: 'project_registry/shop', relation: 'from_project'}]"
                    .replace("KEY", key)));
    assertThat(
            each(
                sandbox.db().get("/_api/index?collection=shared_patterns").ok().path("indexes"),
                "name"))
        .contains("idx_patterns_category", "emb_cos_idx");
    assertThat(memory.init(endpoint.settings())).doesNotContain("Created");
  }

  @InBothRuntimes
  void aNearDuplicateIsStoppedUnlessItIsForcedOrReplaces(ScriptRuntime runtime) {
    use(runtime);
    String first = key("at 0", "{importance: 9}");
    assertThat(save("at 60", "{}").path("relates_edges").asInt()).isEqualTo(1);
    assertThat(each(sandbox.stored("pattern_relates_to"), "sim")).containsExactly("0.5");
    List<JsonNode> before = memory.everything();

    JsonNode stopped = save("at 10", "{}");

    assertThat(stopped.path("saved").asBoolean(true)).isFalse();
    assertThat(stopped.path("candidates"))
        .containsExactly(
            with(
                    "{memory_type: 'pattern', project_id: 'shop', usage_count: 0, problem_description: 'at 0', solution_summary: 'Mend it', similarity: 0.9848}",
                    "{}")
                .put("_key", first));
    assertThat(memory.everything()).isEqualTo(before);

    JsonNode replacing = save("at 10", "{supersedes_key: '" + first + "'}");

    String second = replacing.path("_key").asText();
    assertThat(replacing.path("superseded"))
        .isEqualTo(Json.object("new", second, "old", first, "explicit", true));
    ObjectNode old = (ObjectNode) memory.stored(first);
    assertThat(old.path("valid_to")).isEqualTo(memory.stored(second).path("valid_from"));
    assertThat(
            (Object)
                old.retain(
                    "superseded",
                    "superseded_by",
                    "invalidated_by",
                    "importance",
                    "importance_original"))
        .isEqualTo(
            json(
                "{superseded: true, superseded_by: 'K', invalidated_by: 'K', importance: 1, importance_original: 9}"
                    .replace("K", second)));
    assertThat(each(sandbox.stored("pattern_supersedes"), "_key"))
        .containsExactly(second + "__" + first);
    assertThat(trySave("at 200", "{supersedes_key: '" + first + "'}").error("10")).contains(second);
    assertThat(trySave("at 200", "{supersedes_key: 'gone'}").error("1202")).contains("gone");
    assertThat(save("at 10", "{force: true}").path("superseded").isNull()).isTrue();
    assertThat(sandbox.stored("shared_patterns")).hasSize(4);
  }

  @Test
  void ofTwoTwinsTheLaterCreatedLives() {
    String middle = key("at 0", "{created_at: '2025-06-01'}");

    JsonNode older = save("at 1", "{created_at: '2025-01-01', consolidate_sim: 2}");
    JsonNode newer = save("at 2", "{consolidate_sim: 2}");

    assertThat(older.path("superseded"))
        .isEqualTo(Json.object("new", middle, "old", older.path("_key"), "sim", 0.9998));
    assertThat(newer.path("superseded"))
        .isEqualTo(Json.object("new", newer.path("_key"), "old", middle, "sim", 0.9994));
  }

  private List<JsonNode> atOnce(IntFunction<ObjectNode> arguments) {
    List<CompletableFuture<ToolReply>> calls =
        IntStream.range(0, 4)
            .mapToObj(i -> client.callLater("save-pattern", arguments.apply(i)))
            .toList();
    return calls.stream().map(call -> call.join().data().path("result")).toList();
  }

  @InBothRuntimes
  void savesAtTheSameMomentNeitherCollideNorDuplicate(ScriptRuntime runtime) {
    use(runtime);

    assertThat(atOnce(_ -> pattern("at 0", "{}")))
        .filteredOn(result -> result.has("_key"))
        .hasSize(1);
    // So long that the time, and an edge's second half, are cut from the key.
    atOnce(
        i ->
            pattern("at " + 70 * (i + 1), "{rel_sim: -1, top_k: 99}")
                .put("project_id", "ü".repeat(300)));

    assertThat(sandbox.stored("shared_patterns")).hasSize(5);
    assertThat(sandbox.stored("pattern_from_project")).hasSize(5);
    assertThat(sandbox.stored("pattern_relates_to")).hasSize(1 + 2 + 3 + 4);
    assertThat(sandbox.stored("project_registry")).hasSize(2);
  }

  @Test
  void aSaveIsAllOrNothingAndCanBeUndone() {
    String replace = "{project_id: 'new', supersedes_key: '" + key("at 0", "{}") + "'";
    List<JsonNode> before = memory.everything();

    assertThat(trySave("at 9", replace + ", dry_run: true}").data().toString())
        .contains("pattern_supersedes");
    trySave("at 9", replace + ", max_changes: 2}").error("max_changes_exceeded");
    client
        .confirmed(
            "undo-change", "change_id", trySave("at 9", replace + "}").meta().path("change_id"))
        .data();
    sandbox
        .db()
        .put(
            "/_api/collection/pattern_supersedes/properties",
            json("{schema: {rule: {required: ['never']}}}"))
        .ok();
    trySave("at 9", replace + "}").error("1620");

    assertThat(memory.everything()).isEqualTo(before);
  }

  @Test
  void aPatternThatCouldNotBeEmbeddedWaitsForPatternIndex() {
    save("at 90", "{}");
    endpoint.answerNext(400, "no such model");

    JsonNode saved = save("at 45", "{}");

    String key = saved.path("_key").asText();
    assertThat(saved.path("embedding_pending").asBoolean()).isTrue();
    assertThat(saved.path("note").asText()).contains("keywords only", "no such model");
    assertThat(memory.stored(key).path("embedding")).isEqualTo(json("[0.5, 0.5]"));
    // The placeholder points the same way, and must not count as a duplicate.
    String twin = key("at 44", "{created_at: '2020-01-01'}");

    JsonNode indexed = client.call("pattern-index", "document_key", key).data().path("result");

    assertThat(indexed)
        .isEqualTo(
            json(
                "{embedded: true, relates_edges: 2, superseded: {new: '%s', old: '%s', sim: 0.9998}}"
                    .formatted(key, twin)));
    assertThat(memory.stored(key).has("embedding_pending")).isFalse();
    assertThat(
            client
                .call("pattern-index", "document_key", key)
                .data()
                .at("/result/embedded")
                .asBoolean())
        .isFalse();
    assertThat(sandbox.stored("pattern_relates_to")).hasSize(3);
  }

  @Test
  void aStoreBegunWithoutAKeyWorksOnKeywordsUntilInitEmbedsIt() {
    McpClient withKey = client;
    client = sandbox.start("developer");

    JsonNode saved = save("Deadlocks at 30", "{}");
    memory.awaitView();
    JsonNode found = client.call("pattern-search", "query_text", "deadlock").data().path("result");

    assertThat(
            List.of(
                saved,
                found,
                client
                    .call("pattern-index", "document_key", saved.path("_key"))
                    .data()
                    .path("result")))
        .allSatisfy(
            result ->
                assertThat(result.path("note").asText())
                    .contains("keywords only", "OPENAI_API_KEY"));
    assertThat(found.at("/patterns/0/_key")).isEqualTo(saved.path("_key"));
    assertThat(withKey.call("pattern-search", "query_text", "x").data().at("/result/note").asText())
        .contains("memory init");

    assertThat(memory.init(endpoint.settings()))
        .contains("Patterns embedded: 1", "new vector index");
    assertThat(
            withKey
                .call("pattern-search", "query_text", "stuck")
                .data()
                .at("/result/patterns/0/_key"))
        .isEqualTo(saved.path("_key"));
  }

  @Test
  void aServerWithoutVectorIndexesStillSavesAndStopsDuplicates() {
    memory.init();
    sandbox
        .simulator()
        .faults()
        .on("POST", "/_api/index")
        .always()
        .fail(ErrorCode.BAD_PARAMETER.withMessage("not enabled"));

    assertThat(save("at 0", "{}").path("note").asText()).contains("not enabled");
    assertThat(save("at 1", "{}").path("consolidation_required").asBoolean()).isTrue();
  }

  @InBothRuntimes
  void aCandidatesLongSolutionEndsInAMarker(ScriptRuntime runtime) {
    use(runtime);
    key("at 0", "{}");
    sandbox
        .db()
        .query(
            "FOR p IN shared_patterns UPDATE p WITH {solution_summary: REPEAT('é', 401)} IN shared_patterns");

    assertThat(save("at 10", "{}").at("/candidates/0/solution_summary").asText())
        .isEqualTo("é".repeat(400) + "…<cut from 401 characters>");
  }
}
