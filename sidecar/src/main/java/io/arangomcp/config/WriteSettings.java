package io.arangomcp.config;

import java.time.Duration;

/** Previews, caps and undo. */
public final class WriteSettings {
  static final SettingGroup GROUP = new SettingGroup("Safe writes");

  public static final Setting<Integer> MAX_CHANGES =
      GROUP.add(
          "MCP_MAX_CHANGES",
          null,
          Parsers.integer(0, Integer.MAX_VALUE),
          "The most documents that one call or transaction may change, whatever max_changes it gives. With it, scripts that write run in the sidecar's worker.");
  public static final Setting<Duration> PREVIEW_TIME =
      GROUP.add(
          "MCP_PREVIEW_SECONDS",
          "25",
          Parsers.seconds(1, 120),
          "Seconds after which a preview is given up. Until then it holds the locks of the write.");
  public static final Setting<Duration> UNDO_LIFETIME =
      GROUP.add(
          "MCP_UNDO_LIFETIME_SECONDS",
          "604800",
          Parsers.seconds(0, 30 * 86_400),
          "Seconds for which a change can be undone, and so for which its earlier documents are kept. 0 keeps none.");

  public static final Setting<Integer> JOURNAL_MB =
      GROUP.add(
          "MCP_JOURNAL_MB",
          "1024",
          Parsers.integer(1, 1_048_576),
          "Megabytes that the journal may hold. Past that, its oldest changes go.");

  public static final Setting<Integer> UNDO_DOCUMENTS =
      GROUP.add(
          "MCP_UNDO_MAX_DOCUMENTS",
          "1000000",
          Parsers.integer(1, 1_500_000),
          "The most documents in a change that can be undone.");

  private WriteSettings() {}
}
