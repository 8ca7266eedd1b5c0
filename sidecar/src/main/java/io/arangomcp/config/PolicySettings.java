package io.arangomcp.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What callers may do. The names of profiles, toolsets and tools are checked by the gate. */
public final class PolicySettings {
  static final SettingGroup GROUP = new SettingGroup("Tools and confirmations");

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
      GROUP.add(
          "MCP_PROFILE", "readonly", Parsers::text, "readonly, rag, developer, operator or admin.");
  public static final Setting<List<String>> TOOLSETS =
      GROUP.add(
          "MCP_TOOLSETS",
          "",
          Parsers::list,
          "Categories to add to the profile's, such as graph or search. They never add the right to write.");
  public static final Setting<Surface> SURFACE =
      GROUP.add(
          "MCP_SURFACE",
          "full",
          Parsers.choice(Surface.class),
          "full lists every tool; compact lists five, through which the rest are found and run. See compact-surface.md.");
  public static final Setting<Path> OPENAPI_FILE =
      GROUP.add(
          "MCP_OPENAPI_FILE",
          null,
          Path::of,
          "ArangoDB's OpenAPI document, as JSON, for toolset api. Without it the server's own is used.");
  public static final Setting<List<String>> DENIED_TOOLS =
      GROUP.add(
          "MCP_DENIED_TOOLS",
          "",
          Parsers::list,
          "Tools, or raw operations of the HTTP API, to hide and refuse.");
  public static final Setting<List<String>> DENIED_CATEGORIES =
      GROUP.add("MCP_DENIED_CATEGORIES", "", Parsers::list, "Categories to hide and refuse.");
  public static final Setting<Path> RULES_FILE =
      GROUP.add(
          "MCP_POLICY_FILE",
          null,
          Path::of,
          "A YAML file of access rules for databases and actors, read again when it changes. See access-rules.md.");
  public static final Setting<ResultContract> RESULT_CONTRACT =
      GROUP.add(
          "MCP_RESULT_CONTRACT",
          "v3",
          Parsers.choice(ResultContract.class),
          "The shape of results. There is one: v3, the envelope.");
  public static final Setting<String> CONFIRMATION_SECRET =
      GROUP.secret(
          "MCP_CONFIRMATION_SECRET",
          "Signs confirmation tokens. Keep it where the assistant cannot read it.");

  public static final Setting<ConfirmationMode> CONFIRMATION_MODE =
      GROUP.add(
          "MCP_CONFIRMATION_MODE",
          "token",
          Parsers.choice(ConfirmationMode.class),
          "Who confirms a call that needs it: an operator with a token, the person in the client, or a second person in the console. See safe-writes.md.");

  public static final Setting<Duration> APPROVAL_TIME =
      GROUP.add(
          "MCP_APPROVAL_SECONDS",
          "300",
          Parsers.seconds(1, 3600),
          "Seconds that a person has to approve a call in the client or the console.");

  private PolicySettings() {}
}
