package io.arangomcp.config;

import java.net.URI;
import java.util.List;

/** The operators' page, and who may sign in to it. */
public final class ConsoleSettings {
  static final SettingGroup GROUP = new SettingGroup("Console");

  private static final int SHORTEST_SECRET = 16;

  public static final Setting<String> SECRET =
      GROUP.secret(
          "MCP_CONSOLE_SECRET",
          ConsoleSettings::secret,
          "What operators type to sign in, of "
              + SHORTEST_SECRET
              + " characters or more. On HTTP it turns /console on.");
  public static final Setting<String> CLIENT_ID =
      GROUP.add(
          "MCP_CONSOLE_OIDC_CLIENT_ID",
          null,
          Parsers::text,
          "The console's own client at the OpenID issuer. On HTTP it turns /console on.");
  public static final Setting<String> CLIENT_SECRET =
      GROUP.secret("MCP_CONSOLE_OIDC_CLIENT_SECRET", String::strip, "That client's secret.");
  public static final Setting<URI> ISSUER =
      GROUP.add(
          "MCP_CONSOLE_OIDC_ISSUER",
          null,
          Parsers::url,
          "The issuer that signs operators in, if it is not MCP_OIDC_ISSUER.");
  public static final Setting<List<String>> SCOPES =
      GROUP.add(
          "MCP_CONSOLE_OIDC_SCOPES",
          "profile",
          text -> Parsers.list(text.replace(' ', ',')),
          "The scopes asked for besides openid.");
  public static final Setting<String> ROLE =
      GROUP.add(
          "MCP_CONSOLE_ROLE",
          "mcp-operator",
          Parsers::text,
          "The role that an operator's ID token must list.");
  public static final Setting<String> ROLE_CLAIM =
      GROUP.add(
          "MCP_CONSOLE_ROLE_CLAIM",
          "groups",
          Parsers::text,
          "The claim that lists roles: a name, or a path such as realm_access.roles.");
  public static final Setting<URI> URL =
      GROUP.add(
          "MCP_CONSOLE_URL",
          null,
          ConsoleSettings::url,
          "The console's public URL, such as https://mcp.example.com/console. Without it, the host of MCP_RESOURCE_URL, or else loopback.");

  private ConsoleSettings() {}

  private static String secret(String text) {
    if (text.strip().length() < SHORTEST_SECRET) {
      throw new IllegalArgumentException("at least " + SHORTEST_SECRET + " characters long");
    }
    return text.strip();
  }

  private static URI url(String text) {
    URI url = Parsers.url(text);
    if (!url.getRawPath().matches("(/console)?/?")) {
      throw new IllegalArgumentException("a URL whose path is /console");
    }
    return url.resolve("/console");
  }
}
