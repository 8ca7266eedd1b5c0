package io.arangomcp.config;

import java.time.Duration;

/** Reviewed scripts, and the child processes that run JavaScript outside ArangoDB. */
public final class WorkerSettings {
  static final SettingGroup ALL = new SettingGroup("Named transactions and JavaScript workers");

  public static final Setting<String> TRANSACTIONS_DIR =
      ALL.add("MCP_TRANSACTIONS_DIR", null, Parsers::text)
          .help("A folder of your own named transactions, one folder each.");
  public static final Setting<Integer> WORKERS =
      ALL.add("MCP_JS_WORKERS", "2", Parsers.integer(1, 64))
          .help(
              "Worker processes for reviewed scripts, and as many again for ad hoc ones. Each runs one script at a time.");
  public static final Setting<Integer> MEMORY_MB =
      ALL.add("MCP_JS_WORKER_MEMORY_MB", "128", Parsers.integer(48, 16_384))
          .help("MiB of heap for each worker.");
  public static final Setting<Duration> IDLE_TIME =
      ALL.add("MCP_JS_WORKER_IDLE_SECONDS", "300", Parsers.seconds(1, 86_400))
          .help("Seconds after which an unused worker stops.");
  public static final Setting<Integer> DATABASE_CALLS =
      ALL.add("MCP_JS_MAX_DATABASE_CALLS", "10000", Parsers.integer(10, 1_000_000))
          .help("Database calls that one script may make in a worker.");

  private WorkerSettings() {}
}
