package io.arangomcp.config;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Who may call over HTTP, and how the port proves itself. */
public final class IdentitySettings {
  static final SettingGroup GROUP = new SettingGroup("Identity on HTTP");

  public enum AuthMode {
    AUTO,
    TOKEN,
    OIDC,
    DATABASE
  }

  public static final List<String> KNOWN_ALGORITHMS =
      List.of(
          "RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA");

  public static final Setting<AuthMode> MODE =
      GROUP.add(
          "MCP_AUTH_MODE",
          "auto",
          Parsers.choice(AuthMode.class),
          "token (MCP_AUTH_TOKEN), oidc (MCP_OIDC_ISSUER), database (callers send their own ArangoDB login), or auto: token or oidc, whichever is set.");
  public static final Setting<URI> ISSUER =
      GROUP.add(
          "MCP_OIDC_ISSUER",
          null,
          Parsers::url,
          "The OpenID issuer whose access tokens are accepted. It turns OIDC on.");
  public static final Setting<String> AUDIENCE =
      GROUP.add(
          "MCP_OIDC_AUDIENCE", null, Parsers::text, "What a token's aud must hold. OIDC needs it.");
  public static final Setting<URI> RESOURCE_URL =
      GROUP.add(
          "MCP_RESOURCE_URL",
          null,
          Parsers::url,
          "This server's public URL, such as https://mcp.example.com/mcp. OIDC needs it.");
  public static final Setting<String> CREDENTIALS =
      GROUP.secret(
          "MCP_ARANGO_CREDENTIALS_JSON",
          "For each actor, or `*`, its username, password or password_env, and databases. OIDC needs it.");
  public static final Setting<List<String>> ALGORITHMS =
      GROUP.add(
          "MCP_OIDC_ALGORITHMS",
          "RS256",
          IdentitySettings::algorithms,
          "The signature algorithms accepted, from " + String.join(", ", KNOWN_ALGORITHMS) + ".");
  public static final Setting<String> ACTOR_CLAIM =
      GROUP.add("MCP_OIDC_ACTOR_CLAIM", "sub", Parsers::text, "The claim that names the actor.");
  public static final Setting<String> DATABASE_CLAIM =
      GROUP.add(
          "MCP_OIDC_DATABASE_CLAIM",
          "arangodb_databases",
          Parsers::text,
          "The claim that lists the databases that a token covers.");
  public static final Setting<Duration> CLOCK_SKEW =
      GROUP.add(
          "MCP_OIDC_CLOCK_SKEW_SECONDS",
          "30",
          Parsers.seconds(0, 300),
          "Seconds of leeway on exp and nbf.");
  public static final Setting<Duration> KEY_LIFETIME =
      GROUP.add(
          "MCP_OIDC_CACHE_TTL_SECONDS",
          "300",
          Parsers.seconds(1, 3600),
          "Seconds between fetches of the issuer's keys, unless the issuer gives a max-age.");
  public static final Setting<Boolean> ALLOW_HTTP =
      GROUP.add(
          "MCP_OIDC_ALLOW_INSECURE_HTTP",
          "false",
          Parsers::flag,
          "Whether the issuer and resource URLs may be http, on loopback, a private address, a name without dots, `*.test` or `*.local`.");
  public static final Setting<Path> TLS_CERTIFICATE =
      GROUP.add(
          "MCP_TLS_CERT_FILE",
          null,
          Parsers::file,
          "A PEM file with the port's certificate, then its chain. It turns TLS on.");
  public static final Setting<Path> TLS_KEY =
      GROUP.add(
          "MCP_TLS_KEY_FILE",
          null,
          Parsers::file,
          "A PEM file with that certificate's private key, unencrypted.");

  private IdentitySettings() {}

  private static List<String> algorithms(String text) {
    List<String> chosen = Parsers.list(text);
    if (chosen.isEmpty() || !KNOWN_ALGORITHMS.containsAll(chosen)) {
      throw new IllegalArgumentException("a list from " + String.join(", ", KNOWN_ALGORITHMS));
    }
    return chosen;
  }
}
