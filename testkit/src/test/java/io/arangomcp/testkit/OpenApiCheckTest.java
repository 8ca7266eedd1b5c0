package io.arangomcp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.arangomcp.simulator.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenApiCheckTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @BeforeEach
  void needsTheDescriptions() {
    assumeTrue(OpenApiCheck.forVersion(3).isPresent(), "ARANGODB_RECORDINGS is not set");
  }

  @Test
  void acceptsTheRequestsThatARealServerAccepted() throws IOException {
    List<String> problems = new ArrayList<>();
    int checked = 0;
    for (String line :
        Files.readAllLines(Path.of(System.getenv("ARANGODB_RECORDINGS"), "http-3.12.jsonl"))) {
      JsonNode recording = JSON.readTree(line);
      for (JsonNode exchange : recording.path("exchanges")) {
        if (exchange.at("/response/status").asInt() / 100 == 2
            && exchange.hasNonNull("operationId")) {
          JsonNode request = exchange.path("request");
          String body =
              request.has("body")
                  ? request.get("body").toString()
                  : request.path("bodyText").asText();
          problems(3, request.path("method").asText() + " " + request.path("path").asText(), body)
              .forEach(problem -> problems.add(recording.path("name").asText() + ": " + problem));
          checked++;
        }
      }
    }
    assertThat(checked).isGreaterThan(150);
    // These use forms that the description has dropped, and that the product must not use.
    assertThat(problems)
        .map(problem -> problem.substring(0, problem.indexOf(':')))
        .as("%s", problems)
        .containsExactly("RestImportJsonList", "RestImportJsonEdgeInvalid", "RestTasksPutWithId");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      3 | GET /_db/shop/_api/colection        |  | no such route
      3 | GET /_db/shop/_api/database         |  | no such route
      3 | GET /_api/index                     |  | parameter 'collection' is missing
      3 | GET /_api/collection?exclude=true   |  | parameter 'exclude' is unknown
      3 | GET /_api/version?details=yes       |  | parameter 'details' is 'yes'
      3 | POST /_api/cursor                   |  | body is missing
      3 | POST /_api/cursor | {"query": 1}       | body/query
      3 | POST /_api/cursor | {"query"           | body is not JSON
      3 | POST /_api/cursor | {"query": "RETURN 1", "maxRuntime": 1} | body/maxRuntime
      3 | POST /_api/cursor | {"query": "RETURN 1", "options": {"stream": "true"}} | body/options/stream
      3 | POST /_api/index?collection=c | {"type": "ttl", "fields": ["at"]} | expireAfter
      4 | POST /_api/index?collection=c | {"type": "fulltext", "fields": ["text"]} | no such index type
      4 | PUT /_api/cursor/1                  |  | no such route
      4 | GET /_api/foxx                      |  | no such route
      4 | GET /_db/shop/service/route         |  | no such route
      """)
  void namesWhatIsWrong(int version, String request, String body, String problem) {
    assertThat(problems(version, request, body)).singleElement().asString().contains(problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      3 | POST /_db/shop/service/route | anything
      3 | GET /openapi.json |
      4 | GET /_db/shop/_admin/cluster/shardDistribution |
      4 | DELETE /_db/a%2Fb/_api/index/c/12 |
      4 | POST /_api/transaction/begin | {"collections": {"write": ["c"]}, "lockTimeout": 5}
      4 | PUT /_api/document/c?onlyget=true | [{"_key": "a"}]
      4 | POST /_api/gharial/g/edge/e | {"_from": "v/a", "_to": "v/b", "weight": 1}
      """)
  void accepts(int version, String request, String body) {
    assertThat(problems(version, request, body)).isEmpty();
  }

  @Test
  void checksWhatTheSimulatorReceives() {
    OpenApiCheck check = OpenApiCheck.forVersion(3).orElseThrow();
    List<String> problems = new CopyOnWriteArrayList<>();
    try (Simulator simulator = Simulator.builder().start()) {
      simulator.onRequest(request -> problems.addAll(check.problems(request)));

      ArangoHttp.of(simulator.url(), "root", "")
          .database("_system")
          .get("/_api/version?detail=true");
    }

    assertThat(problems).containsExactly("GET /_api/version: parameter 'detail' is unknown");
  }

  private static List<String> problems(int version, String request, String body) {
    String[] parts = request.split("[ ?]", 3);
    Map<String, String> parameters = new HashMap<>();
    for (String pair : parts.length > 2 ? parts[2].split("&", -1) : new String[0]) {
      String[] nameAndValue = pair.split("=", 2);
      parameters.put(nameAndValue[0], nameAndValue.length > 1 ? nameAndValue[1] : "");
    }
    return OpenApiCheck.forVersion(version)
        .orElseThrow()
        .problems(parts[0], parts[1], parameters, requireNonNullElse(body, "").getBytes(UTF_8));
  }
}
