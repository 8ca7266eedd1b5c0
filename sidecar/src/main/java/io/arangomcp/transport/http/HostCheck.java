package io.arangomcp.transport.http;

import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.identity.HttpRefusal;
import io.helidon.webserver.http.ServerRequest;
import java.util.List;

/**
 * Keeps out web pages that reach this server by rebinding a name of their own, or from another
 * site.
 */
record HostCheck(boolean enabled, List<String> hosts, List<String> origins) {
  /** Accepts 127.0.0.1 alone, whatever the settings say of the main port. */
  static final HostCheck LOOPBACK = new HostCheck(true, List.of("127.0.0.1:*"), List.of());

  HostCheck(Settings settings) {
    this(
        settings.get(ServerSettings.REBINDING_PROTECTION),
        settings.get(ServerSettings.ALLOWED_HOSTS),
        settings.get(ServerSettings.ALLOWED_ORIGINS));
  }

  void check(ServerRequest request, Endpoint endpoint) {
    if (!enabled) {
      return;
    }
    if (!isAmong(Http.header(request, "Host").orElse(""), hosts)) {
      throw HttpRefusal.of(421, "invalid_host", "The Host header is not in MCP_ALLOWED_HOSTS.");
    }
    if (!endpoint.checksOrigin()
        && Http.header(request, "Origin").filter(origin -> !isAmong(origin, origins)).isPresent()) {
      throw HttpRefusal.of(
          403, "invalid_origin", "The Origin header is not in MCP_ALLOWED_ORIGINS.");
    }
  }

  private static boolean isAmong(String value, List<String> allowed) {
    String anyPort = value.replaceFirst(":[0-9]{1,5}$", "") + ":*";
    return allowed.stream()
        .anyMatch(entry -> entry.equalsIgnoreCase(value) || entry.equalsIgnoreCase(anyPort));
  }
}
