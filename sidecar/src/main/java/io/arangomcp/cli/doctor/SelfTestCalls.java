package io.arangomcp.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.tool.Tool;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Makes the calls in {@code self-test.json}, each of which names a tool and may have:
 *
 * <ul>
 *   <li>{@code title}: what the call shows;
 *   <li>{@code arguments}, where the text {@code $transaction} is the latest transaction's id;
 *   <li>{@code expect}: values by JSON pointer into {@code data}, {@code meta} and {@code error};
 *   <li>{@code needs}: {@code foxx} or {@code vectors}, without which it is skipped;
 *   <li>{@code mayLack}: whether a refusal only means that the server has no such feature.
 * </ul>
 *
 * @param caller makes a call through the gate, and gives its data, meta and error
 * @param provide sees to it that the server has what a call needs, and says whether it does
 */
public record SelfTestCalls(
    Report report,
    List<Tool<?>> tools,
    BiFunction<String, ObjectNode, JsonNode> caller,
    Predicate<String> provide) {

  public void run() {
    Map<String, String> families =
        tools.stream()
            .collect(
                Collectors.toMap(Tool::name, tool -> Texts.lowerCase(tool.policy().category())));
    TreeSet<String> untried = new TreeSet<>(families.values());
    String transaction = "";
    for (JsonNode step : Json.parse(Texts.resource("/self-test.json"))) {
      String tool = step.path("tool").asText();
      String family = families.getOrDefault(tool, "");
      untried.remove(family);
      if (step.has("needs") && !provide.test(step.path("needs").asText())) {
        report.note(
            family,
            "%s is skipped: the server has no %s.".formatted(tool, step.path("needs").asText()));
        continue;
      }
      String arguments = Json.text(step.has("arguments") ? step.path("arguments") : Json.object());
      JsonNode reply =
          caller.apply(
              tool, (ObjectNode) Json.parse(arguments.replace("$transaction", transaction)));
      transaction = reply.at("/data/transaction_id").asText(transaction);
      judge(family, step, reply);
    }
    untried.forEach(family -> report.note(family, "The self-test has no call of this family."));
  }

  private void judge(String family, JsonNode step, JsonNode reply) {
    String tool = (step.path("tool").asText() + " " + step.path("title").asText()).strip();
    Optional<String> fault = fault(step.path("expect"), reply);
    if (fault.isEmpty()) {
      String runtime = reply.at("/meta/runtime").asText();
      report.ok(family, tool + (runtime.isEmpty() ? "" : " (runtime: " + runtime + ")"));
    } else if (step.path("mayLack").asBoolean()) {
      report.note(family, tool + " is not available here: " + fault.get());
    } else {
      report.fail(
          family,
          tool + ": " + fault.get(),
          "Mend the first failure; later calls build on earlier ones.");
    }
  }

  private static Optional<String> fault(JsonNode expected, JsonNode reply) {
    if (reply.has("error") && !expected.has("/error/code")) {
      return Optional.of(reply.at("/error/message").asText());
    }
    return expected
        .propertyStream()
        .filter(
            wanted -> !Json.text(wanted.getValue()).equals(reply.at(wanted.getKey()).toString()))
        .map(
            wanted ->
                "%s should be %s in %s"
                    .formatted(
                        wanted.getKey(),
                        wanted.getValue(),
                        Texts.abbreviate(Json.text(reply), 400)))
        .findFirst();
  }
}
