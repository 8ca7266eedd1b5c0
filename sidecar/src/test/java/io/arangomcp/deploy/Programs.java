package io.arangomcp.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arangomcp.testing.Await;
import io.arangomcp.testing.CommandResult;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

final class Programs {
  private Programs() {}

  /** Runs a program that writes little to stderr, from the project's root. */
  static CommandResult run(List<String> command) {
    try {
      Process process = new ProcessBuilder(command).directory(new File("..")).start();
      String out = new String(process.getInputStream().readAllBytes(), UTF_8);
      String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
      return new CommandResult(Await.result(process.onExit()).exitValue(), out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
