package io.arangomcp.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.tool.Tool;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Predicate;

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
    Map<String, String> families = new HashMap<>();
    tools.forEach(tool -> families.put(tool.name(), Texts.lowerCase(tool.policy().category())));
    TreeSet<String> untried = new TreeSet<>(families.values());
    String transaction = "";
    for (JsonNode step : Json.parse(Texts.resource("/self-test.json"))) {
      String tool = step.path("tool").asText();
      String family = families.getOrDefault(tool, "");
      untried.remove(family);
      String needs = step.path("needs").asText();
      if (!needs.isEmpty() && !provide.test(needs)) {
        report.note(family, "%s is skipped: the server has no %s.".formatted(tool, needs));
        continue;
      }
      String arguments = Json.text(step.has("arguments") ? step.path("arguments") : Json.object());
      JsonNode filled = Json.parse(arguments.replace("$transaction", transaction));
      JsonNode reply = caller.apply(tool, (ObjectNode) filled);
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
      String remedy = "Mend the first failure; later calls build on earlier ones.";
      report.fail(family, tool + ": " + fault.get(), remedy);
    }
  }

  private static Optional<String> fault(JsonNode expected, JsonNode reply) {
    if (reply.has("error") && !expected.has("/error/code")) {
      return Optional.of(reply.at("/error/message").asText());
    }
    for (Map.Entry<String, JsonNode> wanted : expected.properties()) {
      if (!Json.text(wanted.getValue()).equals(reply.at(wanted.getKey()).toString())) {
        String shown = Texts.abbreviate(Json.text(reply), 400);
        return Optional.of(wanted.getKey() + " should be " + wanted.getValue() + " in " + shown);
      }
    }
    return Optional.empty();
  }
}
