package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

final class SimulatorCommandTest {
  @ParameterizedTest
  @CsvSource({
    "--version=3.11, must be 3.12 or 4",
    "--port=70000, must be from 0 to 65535",
    "--delay-ms=-1, must not be negative",
    "--openapi=absent.json, absent.json is not a file"
  })
  void refusesABadOptionBeforeItStarts(String option, String message) {
    StringWriter errors = new StringWriter();

    int status =
        new CommandLine(new SimulatorCommand()).setErr(new PrintWriter(errors)).execute(option);

    assertThat(status).isEqualTo(CommandLine.ExitCode.USAGE);
    assertThat(errors.toString()).contains(message);
  }
}
