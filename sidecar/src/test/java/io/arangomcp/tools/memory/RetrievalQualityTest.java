package io.arangomcp.tools.memory;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.tools.memory.MemoryFixture.with;
import static org.assertj.core.api.Assertions.assertThat;

import ai.onnxruntime.OrtException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.MiniLm;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.TestEmbeddings;
import io.arangomcp.tools.memory.Scorecard.Answer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How well each way of searching finds the memory that answers a question; see docs/memory.md. */
@DisabledIfSystemProperty(
    named = "arangodb.flavour",
    matches = "(?!3\\.12$).+",
    disabledReason = "Every flavour ranks alike")
class RetrievalQualityTest {
  private static final int WARM_UP = 5;
  private static final String FUNCTION_WORDS =
      "a an and are as be by for from have how if in is it its of on our so that the they to we when";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private record Question(String kind, String answer, String text) {}

  private final List<ObjectNode> memories =
      rows("memories").stream().map(RetrievalQualityTest::pattern).toList();
  private final List<Question> questions =
      rows("questions").stream().map(row -> new Question(row[0], row[1], row[2])).toList();

  private static List<String[]> rows(String file) {
    return Texts.resource("/memory/" + file + ".txt")
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split(" +\\| +", -1))
        .toList();
  }

  private static ObjectNode pattern(String[] row) {
    assertThat(row).hasSize(4);
    return Json.object(
        "_key", row[0],
        "problem_description", row[1],
        "solution_summary", row[2],
        "tags", List.of(row[3].split(" ", -1)));
  }

  @Test
  void theSetIsWhatItSays() {
    List<String> keys = each(Json.array(memories), "_key");
    assertThat(keys).hasSizeGreaterThanOrEqualTo(200).doesNotHaveDuplicates();
    assertThat(questions).hasSizeGreaterThanOrEqualTo(50).map(Question::answer).isSubsetOf(keys);
    assertThat(questions)
        .filteredOn(question -> question.kind().equals("paraphrase"))
        .isNotEmpty()
        .allSatisfy(
            question ->
                assertThat(
                        keywordsInCommon(question, memories.get(keys.indexOf(question.answer()))))
                    .isEmpty());
  }

  private JsonNode keywordsInCommon(Question question, JsonNode memory) {
    return sandbox
        .db()
        .query(
            """
            LET stored = FLATTEN(TOKENS(FLATTEN([@memory.problem_description, @memory.solution_summary, @memory.tags]), "text_en"))
            FOR word IN TOKENS(@question, "text_en")
              FILTER word IN stored AND word NOT IN TOKENS(@common, "text_en") RETURN word
            """,
            Map.of("memory", memory, "question", question.text(), "common", FUNCTION_WORDS));
  }

  @Test
  void theFiguresAreThoseOfTheirDefinitions() {
    Scorecard card =
        new Scorecard(
            List.of(
                new Answer("term", 1, 40),
                new Answer("term", 5, 10),
                new Answer("term", 10, 30),
                new Answer("term", 0, 20)));

    assertThat(card.reciprocalRank()).isEqualTo((1 + 0.2 + 0.1 + 0) / 4);
    assertThat(card.recall()).isEqualTo(0.5);
    assertThat(List.of(card.millis(50), card.millis(95))).containsExactly(20.0, 40.0);
  }

  @Test
  void noFigureIsBelowItsBaseline() throws OrtException {
    Map<String, Scorecard> cards = new LinkedHashMap<>();
    searches(sandbox.closing(MiniLm.endpoint()))
        .forEach((name, search) -> cards.put(name, score(search)));
    System.out.print(Scorecard.table(cards));

    List<String[]> baseline = rows("baseline");
    assertThat(baseline).map(row -> row[0]).containsExactlyElementsOf(cards.keySet());
    SoftAssertions softly = new SoftAssertions();
    for (String[] row : baseline) {
      Scorecard card = cards.get(row[0]);
      softly
          .assertThat(card.reciprocalRank())
          .as("MRR@10 of %s", row[0])
          .isGreaterThanOrEqualTo(Double.parseDouble(row[1]));
      softly
          .assertThat(card.recall())
          .as("Recall@5 of %s", row[0])
          .isGreaterThanOrEqualTo(Double.parseDouble(row[2]));
    }
    softly.assertAll();
  }

  /** Fills a store. Each search turns a question into the keys of its first ten hits. */
  private Map<String, Function<String, List<String>>> searches(TestEmbeddings model) {
    MemoryFixture store = new MemoryFixture(sandbox);
    store.init();
    store.insert("shared_patterns", memories.stream());
    store.init(model.settings());
    store.awaitView();
    McpClient withoutModel = sandbox.start("admin");
    McpClient client = sandbox.start("admin", model.settings());

    Map<String, Function<String, List<String>>> searches = new LinkedHashMap<>();
    searches.put("keyword", text -> searchPatterns(withoutModel, text, "bm25"));
    searches.put("vector", text -> searchVectors(client, text));
    searches.put("hybrid", text -> searchPatterns(client, text, "hybrid+graph"));
    for (String fusion : List.of("RRF", "LINEAR")) {
      searches.put("retrieve " + fusion, text -> retrieve(client, text, fusion));
    }
    return searches;
  }

  private static List<String> searchPatterns(McpClient client, String text, String mode) {
    JsonNode result =
        client.call("pattern-search", "query_text", text, "limit", 10).data().path("result");
    assertThat(result.path("mode").asText()).isEqualTo(mode);
    return each(result.path("patterns"), "_key");
  }

  private static List<String> searchVectors(McpClient client, String text) {
    JsonNode vector =
        client.call("embed-text", "texts", List.of(text)).data().at("/result/embeddings/0");
    ObjectNode arguments = inPatterns("{}").set("query_vector", vector);
    return each(client.call("vector-search", arguments).data().path("results"), "_key");
  }

  private static List<String> retrieve(McpClient client, String text, String fusion) {
    ObjectNode arguments =
        inPatterns("{view_name: 'patterns_search'}").put("text_query", text).put("fusion", fusion);
    return client.call("retrieve", arguments).data().path("results").findValuesAsText("_key");
  }

  private static ObjectNode inPatterns(String more) {
    return with(
        "{collection_name: 'shared_patterns', vector_field: 'embedding', limit: 10, return_fields: ['_key']}",
        more);
  }

  private Scorecard score(Function<String, List<String>> search) {
    questions.subList(0, WARM_UP).forEach(question -> ask(search, question));
    return new Scorecard(questions.stream().map(question -> ask(search, question)).toList());
  }

  private static Answer ask(Function<String, List<String>> search, Question question) {
    long start = System.nanoTime();
    List<String> found = search.apply(question.text());
    double millis = (System.nanoTime() - start) / 1e6;
    return new Answer(question.kind(), found.indexOf(question.answer()) + 1, millis);
  }
}
