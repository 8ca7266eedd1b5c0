package io.arangomcp.tools.api;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Invocation;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.gate.tool.ToolListing;
import io.arangomcp.tools.DescriptionRanking;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One operation of the catalogue, as one caller sees it.
 *
 * @param usable whether to show it. Whether it may run is for the gate to say.
 * @param contract its {@code policy} and {@code input_schema}, and whatever else is known of it
 * @param invocation turns its arguments into the call that the gate is to pass
 */
record Entry(
    String name,
    String kind,
    String summary,
    String details,
    boolean usable,
    Supplier<ObjectNode> contract,
    Function<ObjectNode, Invocation> invocation) {

  private static final List<String> SHARED =
      Stream.of(SharedArgument.values()).map(SharedArgument::wireName).toList();

  static Entry of(Call call, Tool<?> tool) {
    return new Entry(
        tool.name(),
        "tool",
        tool.purpose(),
        tool.parameters().stream()
            .filter(parameter -> !SHARED.contains(parameter.name()))
            .map(found -> found.name() + " " + found.keywords().path("description").asText())
            .collect(joining(" ")),
        call.exposure().allows(call.caller(), tool),
        () -> contractOf(call, tool),
        arguments -> new Invocation(tool, arguments));
  }

  DescriptionRanking.Description searched() {
    return new DescriptionRanking.Description(name, Phrases.of(name), summary, details);
  }

  static ObjectNode contractOf(Call call, Tool<?> tool) {
    return Json.object(
        "policy", ToolListing.policy(tool),
        "input_schema", ToolListing.inputSchema(tool, call.exposure(), call.caller()));
  }

  /**
   * The contract of something that a tool runs by name: its own schema, with the shared arguments.
   */
  static ObjectNode contractOf(Call call, Tool<?> runner, ObjectNode ownSchema) {
    ObjectNode contract = contractOf(call, runner);
    ObjectNode schema = ownSchema.deepCopy();
    ObjectNode offered = contract.withObject("/input_schema/properties");
    schema.withObjectProperty("properties").setAll(offered.retain(runners(ownSchema)));
    return contract.set("input_schema", schema);
  }

  /** The arguments for such a tool: those that are its own, and the rest under {@code params}. */
  static ObjectNode withParams(ObjectNode arguments, ObjectNode ownSchema) {
    List<String> runners = runners(ownSchema);
    ObjectNode params = Json.shallowCopy(arguments).remove(runners);
    return Json.shallowCopy(arguments).retain(runners).set("params", params);
  }

  private static List<String> runners(ObjectNode ownSchema) {
    return SHARED.stream().filter(name -> !ownSchema.path("properties").has(name)).toList();
  }
}
