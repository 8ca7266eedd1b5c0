package io.arangomcp.gate.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Parameter;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * A prepared request that a user can pick in their client.
 *
 * @param needs the tools without which it is not offered
 * @param text makes the message from the checked arguments and a test of whether the caller has a
 *     tool
 */
public record Prompt(
    String name,
    String description,
    List<Parameter> parameters,
    List<String> needs,
    BiFunction<ObjectNode, Predicate<String>, String> text) {
  /** The entry of {@code prompts/list}. */
  public ObjectNode describe() {
    List<ObjectNode> arguments = parameters.stream().map(Prompt::argument).toList();
    return Json.object("name", name, "description", description, "arguments", arguments);
  }

  private static ObjectNode argument(Parameter parameter) {
    JsonNode note = parameter.keywords().path("description");
    return Json.objectWithoutNulls("name", parameter.name(), "description", note)
        .put("required", parameter.required());
  }
}
