package io.arangomcp.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What callers may do. The names of profiles, toolsets and tools are checked by the gate. */
public final class PolicySettings {
  static final SettingGroup ALL = new SettingGroup("Tools and confirmations");

  public enum Surface {
    FULL,
    COMPACT
  }

  public enum ResultContract {
    V3
  }

  public enum ConfirmationMode {
    TOKEN,
    CLIENT,
    CONSOLE
  }

  public static final Setting<String> PROFILE =
      ALL.add("MCP_PROFILE", "readonly", Parsers::text)
          .help("readonly, rag, developer, operator or admin.");
  public static final Setting<List<String>> TOOLSETS =
      ALL.add("MCP_TOOLSETS", "", Parsers::list)
          .help(
              "Categories to add to the profile's, such as graph or search. They never add the right to write.");
  public static final Setting<Surface> SURFACE =
      ALL.add("MCP_SURFACE", "full", Parsers.choice(Surface.class))
          .help(
              "full lists every tool; compact lists five, through which the rest are found and run. See compact-surface.md.");
  public static final Setting<Path> OPENAPI_FILE =
      ALL.add("MCP_OPENAPI_FILE", null, Path::of)
          .help(
              "ArangoDB's OpenAPI document, as JSON, for toolset api. Without it the server's own is used.");
  public static final Setting<List<String>> DENIED_TOOLS =
      ALL.add("MCP_DENIED_TOOLS", "", Parsers::list)
          .help("Tools, or raw operations of the HTTP API, to hide and refuse.");
  public static final Setting<List<String>> DENIED_CATEGORIES =
      ALL.add("MCP_DENIED_CATEGORIES", "", Parsers::list).help("Categories to hide and refuse.");
  public static final Setting<Path> RULES_FILE =
      ALL.add("MCP_POLICY_FILE", null, Path::of)
          .help(
              "A YAML file of access rules for databases and actors, read again when it changes. See access-rules.md.");
  public static final Setting<ResultContract> RESULT_CONTRACT =
      ALL.add("MCP_RESULT_CONTRACT", "v3", Parsers.choice(ResultContract.class))
          .help("The shape of results. There is one: v3, the envelope.");
  public static final Setting<String> CONFIRMATION_SECRET =
      ALL.secret(
          "MCP_CONFIRMATION_SECRET",
          "Signs confirmation tokens. Keep it where the assistant cannot read it.");

  public static final Setting<ConfirmationMode> CONFIRMATION_MODE =
      ALL.add("MCP_CONFIRMATION_MODE", null, Parsers.choice(ConfirmationMode.class))
          .help(
              "Who confirms a call that needs it: an operator with a token, the person in the client, or a second person in the console. If omitted, token where MCP_CONFIRMATION_SECRET is set, and else client.");

  public static final Setting<Duration> APPROVAL_TIME =
      ALL.add("MCP_APPROVAL_SECONDS", "300", Parsers.seconds(1, 3600))
          .help("Seconds that a person has to approve a call in the client or the console.");

  private PolicySettings() {}

  public static ConfirmationMode confirmationMode(Settings settings) {
    return settings
        .find(CONFIRMATION_MODE)
        .orElse(
            settings.find(CONFIRMATION_SECRET).isPresent()
                ? ConfirmationMode.TOKEN
                : ConfirmationMode.CLIENT);
  }
}
