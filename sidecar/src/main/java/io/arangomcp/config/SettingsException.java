package io.arangomcp.config;

/** The program cannot start as configured. The message names the setting and never a secret. */
public final class SettingsException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int exitCode;

  public SettingsException(String message) {
    this(message, 1);
  }

  public SettingsException(String message, int exitCode) {
    super(message);
    this.exitCode = exitCode;
  }

  /** The command line is at fault, and not the settings. */
  public static SettingsException ofUsage(String message) {
    return new SettingsException(message, 2);
  }

  public int exitCode() {
    return exitCode;
  }
}
