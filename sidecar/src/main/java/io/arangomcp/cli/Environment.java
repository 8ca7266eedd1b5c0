package io.arangomcp.cli;

import io.arangomcp.config.Settings;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;

/** All that the program takes from the process it runs in, so that a test can supply its own. */
public record Environment(
    Map<String, String> variables,
    Path directory,
    InputStream in,
    PrintStream out,
    PrintStream err,
    Clock clock) {
  public Settings settings(Map<String, String> flags) {
    return Settings.load(flags, variables, directory);
  }
}
