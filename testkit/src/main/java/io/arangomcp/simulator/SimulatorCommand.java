package io.arangomcp.simulator;

import io.arangomcp.testkit.Recordings;
import io.arangomcp.testkit.SampleData;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The command line behind {@code bin/arangodb-simulator}. */
@Command(
    name = "arangodb-simulator",
    description =
        "Runs an in-memory stand-in for ArangoDB on 127.0.0.1, for tests and demonstrations.",
    showDefaultValues = true,
    sortOptions = false)
public final class SimulatorCommand implements Callable<Integer> {
  @Option(names = "--port", description = "The port; 0 picks a free one.")
  int port = 8529;

  @Option(
      names = "--root-password",
      paramLabel = "<password>",
      description = "The password of the user root.")
  String rootPassword = "";

  @Option(names = "--version", paramLabel = "3.12|4", description = "The release to simulate.")
  String version = "3.12";

  @Option(
      names = "--sample",
      description = "Load the sample into the database '" + SampleData.DATABASE + "'.")
  boolean sample;

  @Option(names = "--cluster", description = "Answer as a cluster's coordinator.")
  boolean cluster;

  @Option(names = "--no-foxx", description = "Turn Foxx off.")
  boolean noFoxx;

  @Option(
      names = "--delay-ms",
      paramLabel = "<milliseconds>",
      description = "Time added to every request.")
  int delayMillis;

  @Option(
      names = "--openapi",
      paramLabel = "<file>",
      description =
          "The file to serve as /openapi.json. By default, the one in $ARANGODB_RECORDINGS.")
  @Nullable Path openApi;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  CommandSpec command;

  public static void main(String[] arguments) {
    Logger.getLogger("").setLevel(Level.WARNING);
    System.exit(new CommandLine(new SimulatorCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws InterruptedException {
    if (!Set.of("3.12", "4").contains(version)) {
      return refuse("--version must be 3.12 or 4, not '" + version + "'.");
    }
    if (port < 0 || port > 65535) {
      return refuse("--port must be from 0 to 65535, not " + port + ".");
    }
    if (delayMillis < 0) {
      return refuse("--delay-ms must not be negative.");
    }
    Path description =
        openApi != null ? openApi : Recordings.openApi(version.equals("4") ? 4 : 3).orElse(null);
    if (description != null && !Files.isRegularFile(description)) {
      return refuse("The OpenAPI description " + description + " is not a file.");
    }
    Simulator.Builder builder =
        Simulator.builder()
            .port(port)
            .rootPassword(rootPassword)
            .version(version.equals("4") ? Simulator.Version.V4 : Simulator.Version.V3_12)
            .cluster(cluster)
            .foxx(!noFoxx)
            .delay(Duration.ofMillis(delayMillis));
    if (description != null) {
      builder.openApi(description);
    }
    try (Simulator simulator = builder.start()) {
      if (sample) {
        SampleData.load(simulator.url(), "root", rootPassword, SampleData.DATABASE);
      }
      System.out.println(
          "ArangoDB simulator "
              + simulator.deployment().versionText()
              + " is ready at "
              + simulator.url());
      Thread.currentThread().join();
      return CommandLine.ExitCode.OK;
    } catch (UncheckedIOException e) {
      System.err.println(e.getMessage());
      return CommandLine.ExitCode.SOFTWARE;
    }
  }

  private int refuse(String problem) {
    command.commandLine().getErr().println(problem);
    return CommandLine.ExitCode.USAGE;
  }
}
