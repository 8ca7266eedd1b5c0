package io.arangomcp.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;

/** Requests as a client of protocol 2026-07-28 writes them. */
public final class ModernRequests {
  public static final String VERSION = "2026-07-28";

  private ModernRequests() {}

  public static ObjectNode request(String method, Object... params) {
    return claiming(VERSION, Json.object(), method, params);
  }

  public static ObjectNode claiming(
      String version, JsonNode capabilities, String method, Object... params) {
    ObjectNode meta =
        Json.object(
            "io.modelcontextprotocol/protocolVersion", version,
            "io.modelcontextprotocol/clientInfo", Json.object("name", "tests", "version", "1"),
            "io.modelcontextprotocol/clientCapabilities", capabilities);
    return Json.object(
        "jsonrpc",
        "2.0",
        "id",
        Texts.randomId(),
        "method",
        method,
        "params",
        Json.object(params).set("_meta", meta));
  }
}
