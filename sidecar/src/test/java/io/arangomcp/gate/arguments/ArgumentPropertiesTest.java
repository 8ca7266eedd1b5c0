package io.arangomcp.gate.arguments;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.OwnSimulator;
import io.arangomcp.testing.Sandbox;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What holds for any arguments at all. Seeds are fixed, and a failure shows what was sent. */
class ArgumentPropertiesTest {
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "notes",
          "links",
          "a",
          "notes/a",
          "_system",
          "..",
          "a/b/c",
          "%",
          "null",
          "TRUE",
          "007",
          "1e999",
          "-0",
          "[",
          "[]",
          "{}",
          "{\"a\":1,\"a\":2}",
          "[1,\"x\"]",
          "RETURN 1",
          "FOR n IN notes RETURN n",
          "`",
          "é😀",
          "\u0000",
          "\r\n",
          "\ud800",
          "x".repeat(300));
  private static final List<String> KEYS =
      List.of(
          "a",
          "_key",
          "_id",
          "_rev",
          "_from",
          "_to",
          "type",
          "fields",
          "name",
          "collection",
          "",
          "a.b",
          "@c");
  private static final List<JsonNode> NUMBERS =
      json("[0, 1, -1, 2, 1000, 2147483648, 9223372036854775807, -9223372036854775808, 123456789012345678901234567890, 0.5, 1.0, -0.0, 1e308]")
          .valueStream()
          .toList();

  record Sample(
      String text,
      @Default("5") @Range(min = 1, max = 1000) int count,
      @Nullable Long size,
      @Nullable Double ratio,
      @Nullable Boolean flag,
      @Nullable ObjectNode object,
      @Nullable List<String> names,
      @Nullable List<Integer> numbers,
      @Nullable JsonNode anything) {}

  private static final Signature<Sample> SAMPLE = Signature.of(Sample.class);

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final Random random = new Random(20260101);

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private JsonNode value(ValueType type, ValueType items, int depth) {
    return switch (type) {
      case STRING -> Json.of(oneOf(TEXTS));
      case INTEGER, NUMBER -> oneOf(NUMBERS);
      case BOOLEAN -> Json.of(random.nextBoolean());
      case ARRAY ->
          Json.array(
              Stream.generate(() -> value(items, ValueType.ANY, depth + 1))
                  .limit(random.nextInt(3))
                  .toList());
      case OBJECT -> {
        ObjectNode object = Json.object();
        IntStream.range(0, random.nextInt(4))
            .forEach(_ -> object.set(oneOf(KEYS), value(ValueType.ANY, ValueType.ANY, depth + 1)));
        yield object;
      }
      case ANY ->
          depth > 3 || random.nextInt(10) == 0
              ? Json.of(null)
              : value(oneOf(List.of(ValueType.values())), ValueType.ANY, depth + 1);
    };
  }

  /** Mostly of the right type, so that most of them get past the first check. */
  private ObjectNode arguments(List<Parameter> parameters) {
    ObjectNode sent = Json.object();
    for (Parameter parameter : parameters) {
      boolean shared =
          Set.of("database_name", "transaction_id", "confirmation_token")
              .contains(parameter.name());
      if (random.nextInt(20) >= (parameter.required() ? 19 : shared ? 1 : 8)) {
        continue;
      }
      JsonNode choices =
          parameter.name().endsWith("collection_name")
              ? json("['notes', 'links']")
              : parameter.keywords().path("enum");
      sent.set(
          parameter.name(),
          random.nextInt(8) == 0
              ? value(ValueType.ANY, ValueType.ANY, 0)
              : choices.isEmpty()
                  ? value(parameter.type(), parameter.items(), 0)
                  : oneOf(choices.valueStream().toList()));
    }
    return sent;
  }

  /** Empty if the arguments are refused, which must be by name and in few words. */
  private static Optional<ObjectNode> accepted(ObjectNode sent) {
    try {
      ObjectNode checked = Signature.bind(SAMPLE.parameters(), sent);
      SAMPLE.construct(checked, null);
      return Optional.of(checked);
    } catch (Failure refusal) {
      assertThat(refusal.wireCode()).isEqualTo("tool_execution_error");
      assertThat(refusal.getMessage())
          .as("%s", sent)
          .containsPattern("Argument (text|count|size|ratio|flag|object|names|numbers) ")
          .hasSizeLessThan(500);
      return Optional.empty();
    }
  }

  @Test
  void acceptedArgumentsArriveUnchangedHoweverTheyAreSpelled() {
    int passed = 0;
    for (int i = 0; i < 3000; i++) {
      ObjectNode sent = arguments(SAMPLE.parameters());
      ObjectNode asSent = sent.deepCopy();
      Optional<ObjectNode> outcome = accepted(sent);
      assertThat(sent).as("a confirmation covers the arguments as sent").isEqualTo(asSent);
      if (outcome.isEmpty()) {
        continue;
      }
      passed++;
      ObjectNode checked = outcome.get();
      Sample sample = SAMPLE.construct(checked, null);
      assertThat(sample.text()).isEqualTo(sent.path("text").asText());
      assertThat(sample.count()).isBetween(1, 1000);
      if (sent.path("size").isNumber()) {
        assertThat(new BigDecimal(sample.size()))
            .isEqualByComparingTo(sent.path("size").decimalValue());
      }
      if (sent.path("object").isObject()) {
        assertThat(sample.object()).isEqualTo(sent.path("object"));
      }
      for (int item = 0; item < sent.path("numbers").size(); item++) {
        assertThat((double) sample.numbers().get(item))
            .as("%s", sent)
            .isEqualTo(sent.path("numbers").get(item).asDouble() + 0.0);
      }

      ObjectNode asText = sent.deepCopy();
      for (String name : List.of("count", "size", "flag", "names", "numbers")) {
        asText.set(
            name,
            sent.hasNonNull(name) && !sent.get(name).isTextual()
                ? Json.of(sent.get(name).toString())
                : sent.get(name));
      }
      assertThat(accepted(asText).map(JsonNode::toString))
          .as("%s", asText)
          .contains(checked.toString());
      assertThatThrownBy(
              () -> Signature.bind(SAMPLE.parameters(), sent.deepCopy().put(oneOf(KEYS), 1)))
          .hasMessageContaining("There is no argument");
    }
    assertThat(passed).isBetween(300, 2700);
  }

  @Test
  void everyToolAnswersAnyArgumentsWithAResultOrAStatedError() {
    OwnSimulator arango = OwnSimulator.start(sandbox);
    arango.db().post("/_api/collection", Map.of("name", "notes")).ok();
    arango.db().post("/_api/collection", Map.of("name", "links", "type", 3)).ok();
    arango.db().post("/_api/document/notes", Map.of("_key", "a")).ok();
    McpClient client = sandbox.start("admin", arango.settings("MCP_MAX_OPEN_TRANSACTIONS", "1000"));
    List<String> faults = new ArrayList<>();

    for (String name : client.toolNames()) {
      // A tool's arguments stay the same when other tools are added.
      random.setSeed(name.hashCode());
      List<Parameter> parameters =
          sandbox.sidecar().gate().exposure().find(name).orElseThrow().parameters();
      for (int i = 0; i < Integer.getInteger("arguments.tries", 12); i++) {
        ObjectNode sent = arguments(parameters);
        JsonNode response = client.request("tools/call", "name", name, "arguments", sent);
        JsonNode envelope = response.at("/result/structuredContent");
        String message = envelope.at("/error/message").asText();
        if (!envelope.path("status").asText().equals("success")
            && (message.isBlank() || message.contains("failed unexpectedly"))) {
          faults.add(
              name
                  + " "
                  + Texts.abbreviate(sent.toString(), 400)
                  + ": "
                  + response.at("/error/message").asText(message));
        }
      }
    }

    assertThat(faults).isEmpty();
  }
}
