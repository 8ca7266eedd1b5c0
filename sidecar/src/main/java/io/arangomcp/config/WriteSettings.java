package io.arangomcp.config;

import java.time.Duration;

/** Previews, caps and undo. */
public final class WriteSettings {
  static final SettingGroup ALL = new SettingGroup("Safe writes");

  public static final Setting<Integer> MAX_CHANGES =
      ALL.add("MCP_MAX_CHANGES", null, Parsers.integer(0, Integer.MAX_VALUE))
          .help(
              "The most documents that one call or transaction may change, whatever max_changes it gives. With it, scripts that write run in the sidecar's worker.");
  public static final Setting<Duration> PREVIEW_TIME =
      ALL.add("MCP_PREVIEW_SECONDS", "25", Parsers.seconds(1, 120))
          .help(
              "Seconds after which a preview is given up. Until then it holds the locks of the write.");
  public static final Setting<Duration> UNDO_LIFETIME =
      ALL.add("MCP_UNDO_LIFETIME_SECONDS", "604800", Parsers.seconds(0, 30 * 86_400))
          .help(
              "Seconds for which a change can be undone, and so for which its earlier documents are kept. 0 keeps none.");

  public static final Setting<Integer> JOURNAL_MB =
      ALL.add("MCP_JOURNAL_MB", "1024", Parsers.integer(1, 1_048_576))
          .help("Megabytes that the journal may hold. Past that, its oldest changes go.");

  public static final Setting<Integer> UNDO_DOCUMENTS =
      ALL.add("MCP_UNDO_MAX_DOCUMENTS", "1000000", Parsers.integer(1, 1_500_000))
          .help("The most documents in a change that can be undone.");

  private WriteSettings() {}
}
