package io.arangomcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.Offering;
import io.arangomcp.identity.Caller;
import java.util.List;
import java.util.Set;

/** The methods that every protocol version has. */
final class Methods {
  static final Set<String> NAMES =
      Set.of(
          "tools/list",
          "tools/call",
          "resources/list",
          "resources/templates/list",
          "resources/read",
          "prompts/list",
          "prompts/get");

  private final Offering offering;

  Methods(Offering offering) {
    this.offering = offering;
  }

  ObjectNode answer(Exchange exchange) {
    Caller caller = exchange.caller();
    return switch (exchange.method()) {
      case "tools/list" -> Json.object("tools", offering.tools(caller));
      case "tools/call" ->
          offering.callTool(caller, exchange, text(exchange, "name"), arguments(exchange));
      case "resources/list" -> Json.object("resources", offering.resources(caller, false));
      case "resources/templates/list" ->
          Json.object("resourceTemplates", offering.resources(caller, true));
      case "resources/read" -> readResource(exchange, text(exchange, "uri"));
      case "prompts/list" -> Json.object("prompts", offering.prompts(caller));
      case "prompts/get" -> getPrompt(exchange, text(exchange, "name"));
      default ->
          throw new RpcError(
              RpcError.METHOD_NOT_FOUND, "Method not found: " + Json.quote(exchange.method()));
    };
  }

  private ObjectNode readResource(Exchange exchange, String uri) {
    int notFound =
        Versions.isModern(exchange.request())
            ? RpcError.INVALID_PARAMS
            : RpcError.RESOURCE_NOT_FOUND;
    ObjectNode content =
        offering
            .readResource(exchange.caller(), exchange, uri)
            .orElseThrow(
                () ->
                    new RpcError(
                        notFound,
                        "There is no resource " + Json.quote(uri) + ".",
                        Json.object("uri", uri)));
    return Json.object("contents", List.of(content));
  }

  private ObjectNode getPrompt(Exchange exchange, String name) {
    return offering
        .getPrompt(exchange.caller(), name, arguments(exchange))
        .orElseThrow(
            () ->
                new RpcError(
                    RpcError.INVALID_PARAMS, "There is no prompt " + Json.quote(name) + "."));
  }

  private static String text(Exchange exchange, String name) {
    JsonNode value = exchange.params().path(name);
    if (!value.isTextual()) {
      throw new RpcError(RpcError.INVALID_PARAMS, "params." + name + " must be a string.");
    }
    return value.asText();
  }

  private static ObjectNode arguments(Exchange exchange) {
    JsonNode arguments = exchange.params().path("arguments");
    if (arguments.isMissingNode() || arguments.isNull()) {
      return Json.object();
    }
    if (arguments instanceof ObjectNode object) {
      return object;
    }
    throw new RpcError(RpcError.INVALID_PARAMS, "params.arguments must be an object.");
  }
}
