package io.arangomcp.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/** A client that works through search-operations, describe-operation and execute-operation. */
public record CatalogueClient(McpClient client) {
  /** Settings that offer the HTTP API as the tests' own small document describes it, then more. */
  public static String[] withApi(Sandbox sandbox, String... more) {
    try {
      Files.writeString(
          sandbox.directory().resolve("openapi.json"), Texts.resource("/api/openapi.json"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Stream.concat(
            Stream.of("MCP_TOOLSETS", "api", "MCP_OPENAPI_FILE", "openapi.json"), Stream.of(more))
        .toArray(String[]::new);
  }

  public List<String> search(String query) {
    return TestJson.each(
        client.call("search-operations", "query", query, "limit", 50).data().path("operations"),
        "operation");
  }

  public ToolReply describe(String operation) {
    return client.call("describe-operation", "operation", operation);
  }

  public ToolReply execute(String operation, String arguments, Object... shared) {
    ObjectNode call = Json.object("operation", operation, "arguments", TestJson.json(arguments));
    return client.call("execute-operation", call.<ObjectNode>setAll(Json.object(shared)));
  }

  /** Is refused for want of a confirmation, and comes back with the one that was asked for. */
  public ToolReply confirmed(String operation, String arguments) {
    return execute(
        operation, arguments, "confirmation_token", tokenFor(execute(operation, arguments)));
  }

  /** What an operator would mint with the command in this refusal. */
  public String tokenFor(ToolReply refusal) {
    refusal.error("confirmation_required");
    String[] words =
        refusal
            .details()
            .path("confirm_command")
            .asText()
            .split(" --action | --arguments-json ", 3);
    String json = words[2].substring(1, words[2].length() - 1).replace("'\\''", "'");
    return client.token(words[1], (ObjectNode) Json.parse(json));
  }
}
