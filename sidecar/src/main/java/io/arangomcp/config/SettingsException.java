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

  public int exitCode() {
    return exitCode;
  }
}
