package io.arangomcp.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An MCP client, and the shape of its settings file. */
enum ClientApp {
  CLAUDE_CODE("Claude Code", ".mcp.json in your project"),
  CLAUDE_DESKTOP(
      "Claude Desktop", "claude_desktop_config.json (Settings > Developer > Edit Config)"),
  CURSOR("Cursor", "~/.cursor/mcp.json, or .cursor/mcp.json in your project"),
  VSCODE("VS Code", ".vscode/mcp.json in your project"),
  ANTIGRAVITY("Antigravity", "mcp_config.json (Manage MCP Servers > View raw config)");

  final String title;
  final String file;

  ClientApp(String title, String file) {
    this.title = title;
    this.file = file;
  }

  String typedName() {
    return Texts.lowerCase(this).replace('_', '-');
  }

  ObjectNode settings(String name, ObjectNode server) {
    return Json.object(this == VSCODE ? "servers" : "mcpServers", Json.object(name, server));
  }

  ObjectNode local(String command, List<String> arguments, Map<String, String> variables) {
    return server("stdio")
        .setAll(Json.object("command", command, "args", arguments, "env", variables));
  }

  ObjectNode remote(URI url, Optional<String> token) {
    Optional<String> authorization = token.map(secret -> "Bearer " + secret);
    if (this == CLAUDE_DESKTOP) {
      return bridged(url, authorization);
    }
    ObjectNode server =
        server("http").put(this == ANTIGRAVITY ? "serverUrl" : "url", url.toString());
    authorization.ifPresent(value -> server.set("headers", Json.object("Authorization", value)));
    return server;
  }

  /** Claude Desktop's file takes only programs, so mcp-remote stands between it and the URL. */
  private ObjectNode bridged(URI url, Optional<String> authorization) {
    List<String> arguments = new ArrayList<>(List.of("-y", "mcp-remote", url.toString()));
    if (url.getScheme().equals("http")) {
      arguments.add("--allow-http");
    }
    if (authorization.isEmpty()) {
      return local("npx", arguments, Map.of());
    }
    // The bridge fills the variable in, since Windows would split an argument at its space.
    arguments.addAll(List.of("--header", "Authorization:${AUTHORIZATION}"));
    return local("npx", arguments, Map.of("AUTHORIZATION", authorization.get()));
  }

  /** Only these two clients name the transport. */
  private ObjectNode server(String transport) {
    return this == CLAUDE_CODE || this == VSCODE ? Json.object("type", transport) : Json.object();
  }
}
