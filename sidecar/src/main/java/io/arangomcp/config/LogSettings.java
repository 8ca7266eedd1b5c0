package io.arangomcp.config;

import java.util.Locale;
import java.util.logging.Level;

/** What is written to stderr. */
public final class LogSettings {
  static final SettingGroup ALL = new SettingGroup("Logs");

  public enum Format {
    TEXT,
    JSON
  }

  public static final Setting<Level> LEVEL =
      ALL.add("LOG_LEVEL ARANGO_LOG_LEVEL", "INFO", LogSettings::level)
          .help("DEBUG, INFO, WARNING, ERROR or SILENT.");
  public static final Setting<Format> FORMAT =
      ALL.add("LOG_FORMAT", "text", Parsers.choice(Format.class)).help("text or json.");
  public static final Setting<Boolean> QUERIES =
      ALL.add("LOG_AQL_QUERIES", "false", Parsers::flag)
          .help(
              "Whether the first 100 characters of a query are logged, in place of its length and hash. Bind values never are.");

  private LogSettings() {}

  private static Level level(String text) {
    return switch (text.toUpperCase(Locale.ROOT)) {
      case "TRACE", "DEBUG" -> Level.FINE;
      case "INFO" -> Level.INFO;
      case "WARN", "WARNING" -> Level.WARNING;
      case "ERROR", "CRITICAL" -> Level.SEVERE;
      case "SILENT" -> Level.OFF;
      default -> throw new IllegalArgumentException("one of DEBUG, INFO, WARNING, ERROR, SILENT");
    };
  }
}
