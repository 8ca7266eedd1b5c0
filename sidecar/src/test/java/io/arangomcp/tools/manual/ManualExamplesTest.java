package io.arangomcp.tools.manual;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testkit.ArangoHttp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Models copy the manuals' examples, so each must run, and do something, on the sample data. A
 * manual's examples run in order, since a later one may change what an earlier one inserted.
 */
@Tag("cluster")
class ManualExamplesTest {
  private static final Pattern EXAMPLE =
      Pattern.compile(
          "^```aql\\R(?:// bind: ([^\\r\\n]*)\\R)?(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @ParameterizedTest
  @ValueSource(strings = {"aql_ref", "cypher2aql", "optimization"})
  void everyExampleReturnsOrWritesSomethingWithoutWarnings(String manual) throws IOException {
    sandbox.loadSample();
    String text = Files.readString(Path.of("src/main/resources/manuals", manual + ".md"));

    assertThat(EXAMPLE.matcher(text).results().toList())
        .isNotEmpty()
        .allSatisfy(example -> run(example.group(2), requireNonNullElse(example.group(1), "{}")));
  }

  private void run(String query, String bindVars) {
    ArangoHttp.Reply reply =
        sandbox.db().post("/_api/cursor", Map.of("query", query, "bindVars", Json.parse(bindVars)));

    assertThat(reply.status()).as("%s%n%s", query, reply).isEqualTo(201);
    JsonNode cursor = reply.json();
    assertThat(cursor.at("/extra/warnings")).as("warnings of%n%s", query).isEmpty();
    assertThat(cursor.path("result").size() + cursor.at("/extra/stats/writesExecuted").asInt())
        .as("rows and writes of%n%s", query)
        .isPositive();
  }
}
