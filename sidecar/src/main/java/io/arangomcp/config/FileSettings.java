package io.arangomcp.config;

import java.nio.file.Path;
import java.time.Duration;

/** Exports and imports. */
public final class FileSettings {
  static final SettingGroup GROUP = new SettingGroup("Files");

  public static final Setting<Path> ROOT =
      GROUP.add(
          "MCP_EXPORT_ROOT ARANGO_BACKUP_ROOT",
          null,
          Path::of,
          "The folder that export-data writes to and import-data reads from. Neither works without it, and both need the toolset files.");
  public static final Setting<Integer> LARGEST_EXPORT_MB =
      GROUP.add(
          "MCP_EXPORT_MAX_MB",
          "10240",
          Parsers.integer(1, Integer.MAX_VALUE),
          "The size in MiB at which an exported file is given up and removed.");
  public static final Setting<Duration> RUNTIME =
      GROUP.add(
          "MCP_FILES_RUNTIME_SECONDS",
          "3600",
          Parsers.seconds(1, 86_400),
          "Seconds that one export or import may take.");

  private FileSettings() {}
}
