package io.arangomcp.config;

import java.time.Duration;

/** Scripts that callers write themselves. */
public final class ScriptSettings {
  static final SettingGroup GROUP = new SettingGroup("Ad hoc JavaScript transactions");

  /**
   * {@code AUTO} means {@code SIDECAR}: only an operator's word takes a script out of the sandbox.
   */
  public enum AdHocRuntime {
    SIDECAR,
    SERVER,
    AUTO
  }

  public static final Setting<Boolean> ENABLED =
      GROUP.add(
          "ENABLE_JS_TRANSACTIONS",
          "false",
          Parsers::flag,
          "Lets execute-transaction and check-transaction run a caller's script.");
  public static final Setting<AdHocRuntime> RUNTIME =
      GROUP.add(
          "JS_TRANSACTION_RUNTIME",
          "sidecar",
          Parsers.choice(AdHocRuntime.class),
          "Where such a script runs: sidecar (the sandbox; auto means the same), or server (inside ArangoDB 3.12, with no sandbox).");
  public static final Setting<Duration> TIME =
      GROUP.add(
          "MCP_JS_TRANSACTION_SECONDS",
          "30",
          Parsers.seconds(1, 60),
          "Seconds that such a script may run.");
  public static final Setting<Duration> REHEARSAL_TIME =
      GROUP.add(
          "MCP_JS_REHEARSAL_SECONDS",
          "5",
          Parsers.seconds(1, 45),
          "Seconds that its rehearsal may take. It holds write locks, and a script that needs longer is not run.");

  private ScriptSettings() {}
}
