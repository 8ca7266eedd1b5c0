package io.arangomcp.simulator;

import static io.arangomcp.simulator.Conditions.recorded;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testkit.ArangoHttp;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds the simulator's HTTP API to what real servers answered. */
final class HttpReplayTest {
  private static final Pattern MUST_MATCH =
      Pattern.compile(
          "databases|collections|documents|indexes/.*|queries/aql-queries|graphs/.*|views/.*|analyzers|users|transactions/stream-transactions|import");

  @Test
  void everyRecordedCaseMatchesOrAnswers501() throws IOException {
    JsonNode datasets = Json.read(Files.readAllBytes(recorded("datasets.json")));
    Map<String, Integer> matched = new TreeMap<>();
    Map<String, Integer> declined = new TreeMap<>();
    List<String> wrong = new ArrayList<>();

    for (String line : Files.readAllLines(recorded("http-3.12.jsonl"))) {
      JsonNode recording = Json.object(line);
      if (!recording.path("replayable").asBoolean()) {
        continue;
      }
      String topic = recording.path("topic").asText().replace("develop/http-api/", "");
      String name = recording.path("name").asText();
      matched.putIfAbsent(topic, 0);
      try (Simulator simulator =
          Simulator.builder()
              .vectorIndex(false)
              .cluster(recording.path("deployment").asText().equals("cluster"))
              .start()) {
        List<String> differences =
            new Replay(ArangoHttp.of(simulator.url(), "root", ""), recording, datasets)
                .differences();
        differences.forEach(difference -> wrong.add(name + " " + difference));
        matched.merge(topic, differences.isEmpty() ? 1 : 0, Integer::sum);
      } catch (Replay.NotImplemented e) {
        declined.merge(topic, 1, Integer::sum);
        if (MUST_MATCH.matcher(topic).matches()) {
          wrong.add(name + " " + e.getMessage());
        }
      }
    }

    System.out.printf("%-40s %7s %5s%n", "Recorded HTTP cases", "matched", "501");
    matched.forEach(
        (topic, count) ->
            System.out.printf("%-40s %7d %5d%n", topic, count, declined.getOrDefault(topic, 0)));
    System.out.printf("%-40s %7d %5d%n", "all", sum(matched), sum(declined));
    assertThat(String.join("\n", wrong)).isEmpty();
    assertThat(sum(matched)).isPositive();
  }

  private static int sum(Map<String, Integer> counts) {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
  }
}
