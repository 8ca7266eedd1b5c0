package io.arangomcp.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Signature;
import io.arangomcp.gate.tool.Client;
import io.arangomcp.gate.tool.Exposure;
import io.arangomcp.gate.tool.Invocation;
import io.arangomcp.gate.tool.Prompt;
import io.arangomcp.gate.tool.Resource;
import io.arangomcp.gate.tool.ToolListing;
import io.arangomcp.identity.Caller;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that a caller can list, read and call, in MCP's shapes but free of any transport or protocol
 * version.
 */
public final class Offering {
  private final Gate gate;
  private final Exposure exposure;
  private final List<Resource> resources;
  private final List<Prompt> prompts;
  private final String instructions;

  public Offering(Gate gate, List<Resource> resources, List<Prompt> prompts, String instructions) {
    this.gate = gate;
    this.exposure = gate.exposure();
    this.resources = resources;
    this.prompts = prompts;
    this.instructions = instructions;
  }

  public String instructions() {
    return instructions;
  }

  public List<ObjectNode> tools(Caller caller) {
    return exposure.listedTo(caller).stream()
        .map(tool -> ToolListing.describe(tool, exposure, caller, ResultFormat.schema()))
        .toList();
  }

  public ObjectNode callTool(Caller caller, Client client, String name, ObjectNode arguments) {
    return ResultFormat.toolResult(gate.callForModel(caller, client, name, arguments));
  }

  /** For a call that the transport turns away. */
  public void recordRefusal(Caller caller, String name, String errorCode) {
    gate.recordRefusal(caller, name, errorCode);
  }

  public List<ObjectNode> resources(Caller caller, boolean templates) {
    return resourcesOf(caller)
        .filter(resource -> resource.isTemplate() == templates)
        .map(
            resource ->
                Json.object(
                    templates ? "uriTemplate" : "uri",
                    resource.uri(),
                    "name",
                    resource.tool().name(),
                    "description",
                    resource.tool().purpose(),
                    "mimeType",
                    resource.mimeType()))
        .toList();
  }

  private Stream<Resource> resourcesOf(Caller caller) {
    return resources.stream().filter(resource -> exposure.allows(caller, resource.tool()));
  }

  /**
   * The resource's content; empty if the caller has no such resource.
   *
   * @throws Failure if it cannot be read
   */
  public Optional<ObjectNode> readResource(Caller caller, Client client, String uri) {
    return resourcesOf(caller)
        .flatMap(
            resource ->
                resource.match(uri).map(arguments -> Map.entry(resource, arguments)).stream())
        .findFirst()
        .flatMap(
            match ->
                read(caller, client, new Invocation(match.getKey().tool(), match.getValue()))
                    .map(
                        text ->
                            Json.object(
                                "uri", uri, "mimeType", match.getKey().mimeType(), "text", text)));
  }

  private Optional<String> read(Caller caller, Client client, Invocation invocation) {
    return switch (gate.call(new Attempt(caller, client, invocation, true))) {
      case Outcome.Success success ->
          Optional.of(
              success.data().isTextual()
                  ? success.data().asText()
                  : new String(success.shown().json().bytes(), UTF_8));
      case Outcome.Failed failed -> throw failed.failure();
      case Outcome.Unavailable _ -> Optional.empty();
    };
  }

  public List<ObjectNode> prompts(Caller caller) {
    return promptsOf(caller)
        .map(
            prompt ->
                Json.object(
                    "name", prompt.name(),
                    "description", prompt.description(),
                    "arguments",
                        prompt.parameters().stream()
                            .map(
                                parameter ->
                                    Json.objectWithoutNulls(
                                        "name", parameter.name(),
                                        "description", parameter.keywords().path("description"),
                                        "required", parameter.required()))
                            .toList()))
        .toList();
  }

  private Stream<Prompt> promptsOf(Caller caller) {
    return prompts.stream()
        .filter(prompt -> prompt.needs().stream().allMatch(tool -> exposure.allows(caller, tool)));
  }

  /**
   * The prompt's messages; empty if the caller has no such prompt.
   *
   * @throws Failure if the arguments do not fit
   */
  public Optional<ObjectNode> getPrompt(Caller caller, String name, ObjectNode arguments) {
    return promptsOf(caller)
        .filter(prompt -> prompt.name().equals(name))
        .findFirst()
        .map(
            prompt -> {
              String text =
                  prompt
                      .text()
                      .apply(
                          Signature.bind(prompt.parameters(), arguments),
                          tool -> exposure.allows(caller, tool));
              if (exposure.isCompact()) {
                text +=
                    "\nRun a tool that you do not have with %s, under its name."
                        .formatted(exposure.forwarder().orElseThrow());
              }
              return Json.object(
                  "description", prompt.description(),
                  "messages",
                      List.of(
                          Json.object(
                              "role",
                              "user",
                              "content",
                              Json.object("type", "text", "text", text))));
            });
  }
}
