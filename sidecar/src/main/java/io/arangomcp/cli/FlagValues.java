package io.arangomcp.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.config.SettingsException;
import java.net.URI;
import java.net.URISyntaxException;

/** Reads the values of flags that several commands have. */
final class FlagValues {
  private FlagValues() {}

  static JsonNode json(String flag, String text) {
    try {
      return Json.parseInput(text);
    } catch (JsonProcessingException e) {
      throw SettingsException.ofUsage(flag + " is not JSON: " + Json.complaint(e));
    }
  }

  /** A URL without a path is taken to mean {@code /mcp}. */
  static URI remoteUrl(String text) {
    try {
      URI url = new URI(text.strip());
      if (url.toString().matches("https?://[^@#]+") && url.getHost() != null) {
        return url.getPath().matches("/?") ? url.resolve("/mcp") : url;
      }
    } catch (URISyntaxException _) {
      // Refused below, in words that do not repeat a password.
    }
    throw SettingsException.ofUsage(
        "--remote must be a URL such as https://mcp.example.com/mcp, with no password in it.");
  }
}
