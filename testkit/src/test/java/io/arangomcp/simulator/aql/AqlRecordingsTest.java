package io.arangomcp.simulator.aql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import io.arangomcp.simulator.search.AnalyzerDefinitions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the engine to the answers of real servers. Each case matches or answers 501. */
class AqlRecordingsTest {
  private static final Pattern MUST_MATCH =
      Pattern.compile(".*(graph-queries|query-patterns|arangosearch).*");

  private final String folder = System.getenv("ARANGODB_RECORDINGS");

  @Test
  void noRecordedQueryGetsAWrongAnswer() throws IOException {
    assumeTrue(folder != null, "ARANGODB_RECORDINGS names no folder");
    JsonNode datasets = TestingData.json(Files.readString(Path.of(folder, "datasets.json")));
    Map<String, int[]> counts = new TreeMap<>();
    List<String> wrong = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of(folder, "aql.jsonl"))) {
      JsonNode recorded = TestingData.json(line);
      String name = recorded.path("name").asText();
      String query = recorded.path("query").asText();
      int[] count = counts.computeIfAbsent(recorded.path("topic").asText(), _ -> new int[2]);
      try {
        JsonNode actual = prepare(recorded, datasets).query(query, recorded.path("bindVars"));
        if (ValueOrder.equal(
            comparable(actual, recorded), comparable(recorded.path("result"), recorded))) {
          count[0]++;
        } else {
          wrong.add("%s: expected %s but got %s".formatted(name, recorded.path("result"), actual));
        }
      } catch (SimulatedError e) {
        boolean required =
            recorded.path("deterministic").asBoolean()
                && MUST_MATCH.matcher(recorded.path("topic").asText()).matches()
                && !query.contains("GEO_");
        if (e.status() == 501 && !required) {
          count[1]++;
        } else {
          wrong.add(name + ": " + e.getMessage());
        }
      }
    }
    counts.forEach(
        (topic, count) ->
            System.out.printf("%4d match %4d not implemented  %s%n", count[0], count[1], topic));
    assertThat(counts).isNotEmpty();
    assertThat(wrong).isEmpty();
  }

  private static TestingData prepare(JsonNode recorded, JsonNode datasets) {
    TestingData data =
        new TestingData(
            recorded.path("version").asText().startsWith("4") ? "4.0.0" : "3.12.10", false);
    load(data, datasets.path(recorded.path("dataset").asText()));
    for (JsonNode step : recorded.path("setup")) {
      String name = step.path("name").asText();
      switch (step.path("op").asText()) {
        case "loadGraph" -> load(data, datasets.path(name));
        case "createCollection" ->
            data.add(name, step.path("type").asText().equals("edge"), Values.NULL);
        case "insert" -> data.add(step.path("collection").asText(), false, step.path("documents"));
        case "ensureIndex" -> data.index(step.path("collection").asText(), step.path("index"));
        case "createAnalyzer" -> data.analyzers.put(name, AnalyzerDefinitions.normalize(step));
        case "createView" ->
            data.views.put(name, step.withObject("properties").set("type", step.path("type")));
        default ->
            assertThat(step.path("path").asText())
                .as("a step with no bearing on results")
                .startsWith("/_api/query-cache");
      }
    }
    return data;
  }

  private static void load(TestingData data, JsonNode dataset) {
    dataset
        .path("collections")
        .forEachEntry(
            (name, collection) ->
                data.add(
                    name,
                    collection.path("type").asText().equals("edge"),
                    collection.path("documents")));
    if (dataset.hasNonNull("graph")) {
      data.graphs.add(dataset.path("graph"));
    }
  }

  /**
   * Drops what may differ: open orders, revisions, generated keys, and the content of chance
   * results.
   */
  private static JsonNode comparable(JsonNode rows, JsonNode recorded) {
    List<String> causes =
        recorded
            .path("nondeterminism")
            .valueStream()
            .map(JsonNode::asText)
            .filter(cause -> !cause.equals("generated keys"))
            .toList();
    if (!causes.isEmpty()) {
      return Values.strings(rows.valueStream().map(Values::typeName).toList());
    }
    String masked = Values.json(rows).replaceAll("\"_rev\":\"[^\"]*\"", "\"_rev\":\"\"");
    if (!recorded.path("deterministic").asBoolean()) {
      masked = masked.replaceAll("(?<=[\"/])\\d+\"", "\"");
    }
    Stream<JsonNode> result =
        TestingData.json(masked)
            .valueStream()
            .map(row -> recorded.path("innerOrderOpen").asBoolean() ? sorted(row) : row);
    return Values.array(
        recorded.path("ordered").asBoolean() ? result : result.sorted(ValueOrder::compare));
  }

  private static JsonNode sorted(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.properties().forEach(entry -> entry.setValue(sorted(entry.getValue())));
    }
    return value.isArray()
        ? Values.array(
            value.valueStream().map(AqlRecordingsTest::sorted).sorted(ValueOrder::compare))
        : value;
  }
}
