package io.arangomcp.cli;

import io.arangomcp.config.SettingsException;
import java.net.URI;
import java.net.URISyntaxException;

/** The value of {@code --remote}. */
final class RemoteUrl {
  private RemoteUrl() {}

  /** A URL without a path is taken to mean {@code /mcp}. */
  static URI parse(String text) {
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
