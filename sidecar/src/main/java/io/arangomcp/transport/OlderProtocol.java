package io.arangomcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Product;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;

/** Protocol versions 2024-11-05 to 2025-11-25. */
final class OlderProtocol {
  private final Methods methods;
  private final ObjectNode serverInfo;
  private final String instructions;

  OlderProtocol(Methods methods, Settings settings, String instructions) {
    this.methods = methods;
    this.serverInfo =
        Json.object("name", settings.get(ServerSettings.NAME), "version", Product.VERSION);
    this.instructions = instructions;
  }

  ObjectNode answer(Exchange exchange) {
    return switch (exchange.method()) {
      case "initialize" -> initialize(exchange);
      case "ping" -> Json.object();
      default -> methods.answer(exchange);
    };
  }

  private ObjectNode initialize(Exchange exchange) {
    JsonNode asked = exchange.params().path("protocolVersion");
    if (!asked.isTextual()) {
      throw new RpcError(RpcError.INVALID_PARAMS, "params.protocolVersion must be a string.");
    }
    exchange.peer().session().initialized(exchange.params().path("capabilities"));
    return Json.object(
        "protocolVersion",
        Versions.OLDER.contains(asked.asText()) ? asked : Versions.OLDER.getFirst(),
        "capabilities",
        Json.object("tools", Json.object(), "resources", Json.object(), "prompts", Json.object()),
        "serverInfo",
        serverInfo,
        "instructions",
        instructions);
  }
}
