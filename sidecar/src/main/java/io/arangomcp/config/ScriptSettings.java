package io.arangomcp.config;

import java.time.Duration;

/** Scripts that callers write themselves. */
public final class ScriptSettings {
  static final SettingGroup GROUP = new SettingGroup("Ad hoc JavaScript transactions");

  public enum Placement {
    AUTO,
    SERVER,
    SIDECAR
  }

  public static final Setting<Boolean> ENABLED =
      GROUP.add(
          "ENABLE_JS_TRANSACTIONS",
          "false",
          Parsers::flag,
          "Lets execute-transaction and check-transaction run a caller's script.");
  public static final Setting<Placement> RUNTIME =
      GROUP.add(
          "JS_TRANSACTION_RUNTIME",
          "auto",
          Parsers.choice(Placement.class),
          "Where such a script runs: server, sidecar (the only sandbox), or auto (the server if it can).");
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
