package io.arangomcp.cli;

import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.IdentitySettings;
import io.arangomcp.config.IdentitySettings.AuthMode;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.identity.Authenticator;
import io.arangomcp.identity.Caller;
import io.arangomcp.identity.DatabaseLogins;
import io.arangomcp.identity.OidcBearer;
import io.arangomcp.identity.StaticBearer;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.logging.Logger;

/** Chooses how HTTP callers are authenticated. What is unsafe or ambiguous stops start-up. */
final class Authentication {
  private static final Logger LOG = Logger.getLogger(Authentication.class.getName());
  private static final Set<String> LOOPBACK = Set.of("127.0.0.1", "localhost", "::1");
  private static final int UNSAFE = 2;
  private static final int UNENFORCEABLE = 3;

  private Authentication() {}

  static Authenticator of(Sidecar sidecar) {
    Settings settings = sidecar.settings;
    return switch (mode(settings)) {
      case TOKEN ->
          new StaticBearer(
              settings
                  .find(ServerSettings.AUTH_TOKEN)
                  .orElseThrow(
                      () ->
                          new SettingsException(
                              "MCP_AUTH_MODE=token needs MCP_AUTH_TOKEN.", UNENFORCEABLE)),
              new Caller(settings.get(ServerSettings.TOKEN_ACTOR), sidecar.login));
      case OIDC -> new OidcBearer(settings, sidecar.environment.clock());
      case DATABASE -> new DatabaseLogins(sidecar.deployment, sidecar.environment.clock());
      case AUTO -> nobody(sidecar);
    };
  }

  /** The one mode that the settings point to; {@code AUTO} if there is none. */
  private static AuthMode mode(Settings settings) {
    Map<AuthMode, String> asked = new EnumMap<>(AuthMode.class);
    AuthMode named = settings.get(IdentitySettings.MODE);
    if (named != AuthMode.AUTO) {
      asked.put(named, "MCP_AUTH_MODE=" + Texts.lowerCase(named));
    }
    settings
        .find(ServerSettings.AUTH_TOKEN)
        .ifPresent(_ -> asked.put(AuthMode.TOKEN, "MCP_AUTH_TOKEN"));
    settings
        .find(IdentitySettings.ISSUER)
        .ifPresent(_ -> asked.put(AuthMode.OIDC, "MCP_OIDC_ISSUER"));
    if (asked.size() > 1) {
      throw new SettingsException(
          String.join(" and ", asked.values())
              + " ask for different kinds of authentication. Keep one.",
          UNSAFE);
    }
    return asked.keySet().stream().findFirst().orElse(AuthMode.AUTO);
  }

  private static Authenticator nobody(Sidecar sidecar) {
    // Someone who set these believes that tokens are being checked.
    if (sidecar.settings.find(IdentitySettings.AUDIENCE).isPresent()
        || sidecar.settings.find(IdentitySettings.CREDENTIALS).isPresent()) {
      LOG.warning("OIDC is off, because MCP_OIDC_ISSUER is not set.");
    }
    String host = sidecar.settings.get(ServerSettings.HOST);
    if (!LOOPBACK.contains(host)) {
      throw new SettingsException(
          "Refusing to listen on "
              + Json.quote(host)
              + " without authentication. Set MCP_AUTH_TOKEN, MCP_OIDC_ISSUER or MCP_AUTH_MODE=database, or MCP_HOST=127.0.0.1.",
          UNSAFE);
    }
    LOG.warning(
        "HTTP has no authentication: any program on this machine can use the database. Set MCP_AUTH_TOKEN.");
    return _ -> sidecar.localCaller();
  }
}
