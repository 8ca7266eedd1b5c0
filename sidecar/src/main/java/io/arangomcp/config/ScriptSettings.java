package io.arangomcp.config;

import java.time.Duration;

/** Scripts that callers write themselves. */
public final class ScriptSettings {
  static final SettingGroup ALL = new SettingGroup("Ad hoc JavaScript transactions");

  /**
   * {@code AUTO} means {@code SIDECAR}: only an operator's word takes a script out of the sandbox.
   */
  public enum AdHocRuntime {
    SIDECAR,
    SERVER,
    AUTO
  }

  public static final Setting<Boolean> ENABLED =
      ALL.add("ENABLE_JS_TRANSACTIONS", "false", Parsers::flag)
          .help("Lets execute-transaction and check-transaction run a caller's script.");
  public static final Setting<AdHocRuntime> RUNTIME =
      ALL.add("JS_TRANSACTION_RUNTIME", "sidecar", Parsers.choice(AdHocRuntime.class))
          .help(
              "Where such a script runs: sidecar (the sandbox; auto means the same), or server (inside ArangoDB 3.12, with no sandbox).");
  public static final Setting<Duration> TIME =
      ALL.add("MCP_JS_TRANSACTION_SECONDS", "30", Parsers.seconds(1, 60))
          .help("Seconds that such a script may run.");
  public static final Setting<Duration> REHEARSAL_TIME =
      ALL.add("MCP_JS_REHEARSAL_SECONDS", "5", Parsers.seconds(1, 45))
          .help(
              "Seconds that its rehearsal may take. It holds write locks, and a script that needs longer is not run.");

  private ScriptSettings() {}
}
