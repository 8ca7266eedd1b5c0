package io.arangomcp.tools.knowledge;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.operations.ScriptRuntime;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Runtimes;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextSearchTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private McpClient client;

  @BeforeEach
  void createViewsOfBothKinds() {
    sandbox.collection(
        "notes",
        "{_key: 'a', title: 'Quick brown fox', meta: {body: 'jumps over dogs'}, code: 'X-1', team: 1, serial: 9007199254740993}",
        "{_key: 'b', title: 'Brown bear', meta: {body: 'a quick nap', n: 2}, code: 'X-2', team: 2}",
        "{_key: 'c', title: 'Lazy dog', meta: {body: 'sleeps in the café'}, code: 'Y 3', team: 1}",
        "{_key: 'd', title: 'Foxglove', meta: {body: 'is no e-mail'}, team: 2}");
    define(
        "view",
        "{name: 'linked', type: 'arangosearch', links: {notes: {fields: {code: {}, title: {analyzers: ['identity', 'text_en']}, meta: {analyzers: ['text_en'], fields: {body: {}}}}}}}");
    define(
        "index?collection=notes",
        "{type: 'inverted', name: 'words', analyzer: 'text_en', fields: ['title', 'meta.body', {name: 'code', analyzer: 'identity'}]}");
    define(
        "view",
        "{name: 'aliased', type: 'search-alias', indexes: [{collection: 'notes', index: 'words'}]}");
    settle("linked");
    settle("aliased");
    client = sandbox.start("rag");
  }

  private void define(String route, String definition) {
    sandbox.db().post("/_api/" + route, json(definition)).ok();
  }

  private void settle(String view) {
    sandbox
        .db()
        .query(
            "FOR d IN @@view SEARCH true OPTIONS {waitForSync: true} LIMIT 1 RETURN 1",
            Map.of("@view", view));
  }

  private ToolReply search(String view, String query, Object... more) {
    ObjectNode arguments = Json.object(more).put("view_name", view).put("text_query", query);
    return client.call("text-search", arguments);
  }

  private static List<String> keys(ToolReply reply) {
    return each(reply.data().path("results"), "_id").stream()
        .map(id -> id.substring(id.indexOf('/') + 1))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"linked", "aliased"})
  void everyKindOfTermWorksInEitherKindOfView(String view) {
    if (sandbox.backend().hasFoxx() && view.equals("linked")) {
      Runtimes.use(sandbox, ScriptRuntime.FOXX);
    }
    Map.ofEntries(
            Map.entry("jumping foxes?", "a"),
            Map.entry("CAFE", "c"),
            Map.entry("+brown +nap", "b"),
            Map.entry("brown -bear", "a"),
            Map.entry("brown -nap", "a"),
            Map.entry("\"quick brown\"", "a"),
            Map.entry("“brown quick”", ""),
            Map.entry("+brown -\"brown fox\"", "b"),
            Map.entry("FOX*", "ad"),
            Map.entry("fox* -foxg*", "a"),
            Map.entry("e-ma*", "d"),
            Map.entry("+quikc~", "ab"),
            Map.entry("qiukc~2", "ab"),
            Map.entry("qiukc~1", ""),
            Map.entry("bear) OR true // 5\" @x", "b"))
        .forEach(
            (query, expected) ->
                assertThat(String.join("", keys(search(view, query)).stream().sorted().toList()))
                    .as(query)
                    .isEqualTo(expected));

    assertThat(keys(search(view, "+brown fox", "text_fields", List.of("title"))))
        .containsExactly("a", "b");
    assertThat(search(view, "+brown fox", "text_fields", List.of("title")).data().at("/results"))
        .isEqualTo(
            search(view, "brown fox", "text_fields", List.of("title")).data().at("/results"));
    assertThat(search(view, "dog").data().path("fields"))
        .isEqualTo(
            json(
                "[{field: 'meta.body', analyzer: 'text_en'}, {field: 'title', analyzer: 'text_en'}]"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"linked", "aliased"})
  void aMismatchIsNamed(String view) {
    List<String> code = List.of("code");

    assertThat(search(view, "fox", "text_analyzer", "text_de").error("tool_error"))
        .contains("text_de", "text_en");
    assertThat(
            search(view, "fox", "text_fields", List.of("title"), "text_analyzer", "text_de")
                .error("tool_error"))
        .contains("not with \"text_de\"", "text_en");
    assertThat(search(view, "fox", "text_fields", List.of("titel")).error("tool_error"))
        .contains("does not index", "\"title\"");
    assertThat(search(view, "X", "text_fields", code).error("tool_error"))
        .contains("identity", "does not split");
    assertThat(keys(search(view, "Y 3", "text_fields", code, "text_analyzer", "identity")))
        .containsExactly("c");
    assertThat(
            search(view, "\"Y 3\"", "text_fields", code, "text_analyzer", "identity")
                .error("tool_error"))
        .contains("position");
    assertThat(search(view, "fox", "collection_name", "other").error("tool_error"))
        .contains("does not cover", "notes");
    assertThat(search(view + "s", "fox").error("tool_error")).contains("Did you mean " + view);
  }

  @Test
  void aFilterAppliesBeforeTheLimitAndValuesComeBackExactly() {
    assertThat(keys(search("linked", "brown bear", "limit", 1))).containsExactly("b");
    JsonNode hit =
        search("linked", "brown bear", "limit", 1, "filters", json("{serial: 9007199254740993}"))
            .data()
            .at("/results/0");
    assertThat(hit.at("/document/serial").asLong()).isEqualTo(9007199254740993L);
    assertThat(hit.path("score").asDouble()).isPositive();
    assertThat(
            search("linked", "bear", "return_fields", List.of("meta.n", "team", "absent"))
                .data()
                .at("/results/0/document"))
        .isEqualTo(json("{meta: {n: 2}, team: 2}"));
  }

  @Test
  void aStopWordAndAnAnalyzerThatCannotRankAreReported() {
    define(
        "analyzer",
        "{name: 'bare', type: 'text', properties: {locale: 'en', stopwords: ['the']}, features: []}");
    define(
        "view",
        "{name: 'all', type: 'arangosearch', links: {notes: {includeAllFields: true, analyzers: ['bare']}}}");
    settle("all");

    ToolReply reply = search("all", "+the bear", "text_fields", List.of("title"));

    assertThat(keys(reply)).containsExactly("b");
    assertThat(reply.data().path("ignored_terms")).isEqualTo(json("['the']"));
    assertThat(reply.data().path("note").asText()).contains("frequency");
    assertThat(search("all", "bear").error("tool_error")).contains("includeAllFields");
  }

  @Test
  void aChangedViewIsNoticedAtOnce() {
    assertThat(keys(search("linked", "nap"))).containsExactly("b");
    sandbox
        .db()
        .put(
            "/_api/view/linked/properties",
            json("{links: {notes: {fields: {title: {analyzers: ['text_de']}}}}}"))
        .ok();
    settle("linked");

    ToolReply reply = search("linked", "bear");

    assertThat(keys(reply)).containsExactly("b");
    assertThat(reply.data().path("fields"))
        .isEqualTo(json("[{field: 'title', analyzer: 'text_de'}]"));
  }

  @Test
  void aQueryThatCannotBeMeantIsRefused() {
    Map.of(
            " ",
            "nothing to look for",
            "-fox",
            "nothing to look for",
            "brown \"quick fox",
            "does not close",
            "fox~3",
            "1 or 2",
            "+a ".repeat(33),
            "more than 32",
            "a ".repeat(3000),
            "more than 4096")
        .forEach(
            (query, why) -> assertThat(search("linked", query).error("tool_error")).contains(why));
  }

  @Test
  void aViewOverAHiddenCollectionIsClosed() {
    RulesFixture rules = new RulesFixture(sandbox);
    rules.createData();
    client = rules.start("readonly", RulesFixture.HIDE_PAYROLL, "MCP_TOOLSETS", "knowledge");
    Object[] byName = {"text_fields", List.of("name"), "text_analyzer", "identity"};
    settle("open_view");

    ToolReply closed = search("closed_view", "s3cr3t*", byName);

    assertThat(closed.isError()).isTrue();
    assertThat(closed.text()).doesNotContain(RulesFixture.SECRET, "payroll");
    assertThat(keys(search("open_view", "Ann", byName))).containsExactly("ann");
  }
}
