package io.arangomcp.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import io.arangomcp.testkit.ArangoHttp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the simulator's AQL to what real servers answered. Each case matches or answers 501. */
final class AqlReplayTest {
  private static final Pattern MUST_MATCH =
      Pattern.compile(".*(graph-queries|query-patterns|arangosearch).*");
  private static final Pattern WRITES = Pattern.compile("(?i)\\b(INSERT|UPDATE|REPLACE|REMOVE)\\b");

  private final Map<String, Integer> matched = new TreeMap<>();
  private final Map<String, Integer> declined = new TreeMap<>();
  private final List<String> wrong = new ArrayList<>();

  @Test
  void everyRecordedQueryMatchesOrAnswers501() throws IOException {
    String folder = System.getenv("ARANGODB_RECORDINGS");
    assumeTrue(folder != null, "ARANGODB_RECORDINGS names no folder");
    JsonNode datasets = Json.read(Files.readAllBytes(Path.of(folder, "datasets.json")));
    Files.readAllLines(Path.of(folder, "aql.jsonl")).stream()
        .map(Json::object)
        .collect(
            Collectors.groupingBy(AqlReplayTest::server, LinkedHashMap::new, Collectors.toList()))
        .forEach((server, cases) -> replay(server, cases, datasets));

    System.out.printf("%-70s %7s %5s%n", "Recorded AQL cases", "matched", "501");
    matched.forEach(
        (topic, count) ->
            System.out.printf("%-70s %7d %5d%n", topic, count, declined.getOrDefault(topic, 0)));
    System.out.printf("%-70s %7d %5d%n", "all", sum(matched), sum(declined));
    assertThat(String.join("\n", wrong)).isEmpty();
    assertThat(sum(matched)).isPositive();
  }

  /** The server that a case needs. Cases that need the same one and write nothing share it. */
  private static JsonNode server(JsonNode recorded) {
    ObjectNode server =
        Json.copyPresent(recorded, Json.object(), "version deployment dataset setup").deepCopy();
    if (recorded.hasNonNull("dataset")) {
      server
          .withArrayProperty("setup")
          .insertObject(0)
          .put("op", "loadGraph")
          .set("name", recorded.get("dataset"));
    }
    return WRITES.matcher(recorded.path("query").asText()).find()
        ? server.set("name", recorded.get("name"))
        : server;
  }

  private void replay(JsonNode server, List<ObjectNode> cases, JsonNode datasets) {
    try (Simulator simulator =
        Simulator.builder()
            .version(
                server.path("version").asText().startsWith("4")
                    ? Simulator.Version.V4
                    : Simulator.Version.V3_12)
            .cluster(server.path("deployment").asText().equals("cluster"))
            .start()) {
      ArangoHttp http = ArangoHttp.of(simulator.url(), "root", "");
      wrong.addAll(new Replay(http, server, datasets).differences());
      cases.forEach(recorded -> judge(recorded, http));
    } catch (Replay.NotImplemented e) {
      cases.forEach(recorded -> decline(recorded, e.getMessage()));
    }
  }

  private void judge(JsonNode recorded, ArangoHttp http) {
    ArangoHttp.Reply reply =
        http.post(
            "/_api/cursor", Json.copyPresent(recorded, Json.object(), "query bindVars options"));
    if (reply.status() == 501) {
      decline(recorded, reply.toString());
    } else if (reply.status() == 201
        && ValueOrder.equal(
            comparable(reply.json().path("result"), recorded),
            comparable(recorded.path("result"), recorded))) {
      matched.merge(recorded.path("topic").asText(), 1, Integer::sum);
    } else {
      wrong.add(
          "%s: expected %s, but %s"
              .formatted(recorded.path("name"), recorded.path("result"), reply));
    }
  }

  private void decline(JsonNode recorded, String reason) {
    String topic = recorded.path("topic").asText();
    matched.putIfAbsent(topic, 0);
    declined.merge(topic, 1, Integer::sum);
    if (recorded.path("deterministic").asBoolean()
        && MUST_MATCH.matcher(topic).matches()
        && !recorded.path("query").asText().contains("GEO_")) {
      wrong.add(recorded.path("name") + ": " + reason);
    }
  }

  private static int sum(Map<String, Integer> counts) {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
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
        Json.read(masked.getBytes(UTF_8))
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
        ? Values.array(value.valueStream().map(AqlReplayTest::sorted).sorted(ValueOrder::compare))
        : value;
  }
}
