package io.arangomcp.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.config.FileSettings;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.gate.Outcome;
import io.arangomcp.gate.ResultFormat;
import io.arangomcp.gate.policy.Effect;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/**
 * What {@code export} and {@code import} share: one call of their tool through the gate, as the
 * local caller. Running the command is the opting in to the toolset; the profile, denylists and
 * access rules hold as ever.
 */
abstract class FileCommand implements Callable<Integer> {
  private static final Duration TIME_TO_REPORT = Duration.ofSeconds(15);

  @Option(names = "--quiet", description = "Draw no progress bar.")
  private boolean quiet;

  private final Environment environment;
  private final Supplier<Settings> source;

  FileCommand(Environment environment, Supplier<Settings> source) {
    this.environment = environment;
    this.source = source;
  }

  /** Calls the tool with the path and these arguments, prints its answer, and gives the status. */
  final int run(String tool, Path path, ObjectNode arguments, boolean saidYes) {
    Settings settings = source.get().with(PolicySettings.TOOLSETS, "files");
    arguments.put("path", path.toString());
    if (settings.find(FileSettings.ROOT).isEmpty()) {
      // With no root set, the operator's path means what it does in the shell.
      Path place = environment.directory().resolve(path).normalize();
      Path folder = Files.isDirectory(place) ? place : requireNonNull(place.getParent());
      settings = settings.with(FileSettings.ROOT, folder.toString());
      arguments.put("path", folder.equals(place) ? "." : String.valueOf(place.getFileName()));
    }
    PrintStream drawnOn =
        quiet ? new PrintStream(OutputStream.nullOutputStream(), false, UTF_8) : environment.err();
    ProgressBar bar = new ProgressBar(drawnOn, new TerminalApprover(environment, saidYes));
    CompletableFuture<Boolean> reported = new CompletableFuture<>();
    // After Ctrl-C, the call still removes its partial file or says what it has stored.
    Runnable onSignal =
        () -> {
          bar.cancellation().cancel();
          reported.completeOnTimeout(false, TIME_TO_REPORT.toSeconds(), TimeUnit.SECONDS).join();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(onSignal));
    try (Sidecar sidecar = new Sidecar(settings, environment)) {
      Outcome outcome = sidecar.call(bar, tool, arguments);
      if (outcome instanceof Outcome.Unavailable) {
        String advice =
            sidecar.profile().allows(Effect.WRITE) ? "" : " An import needs --profile developer.";
        throw new SettingsException(
            "The profile, a denylist or the access rules do not allow %s, so nothing was done.%s"
                .formatted(tool, advice));
      }
      if (outcome instanceof Outcome.Failed failed) {
        Main.report(environment, failed.failure());
      }
      environment.out().println(ResultFormat.text(outcome));
      environment.out().flush();
      return outcome instanceof Outcome.Success ? 0 : 1;
    } finally {
      reported.complete(true);
    }
  }
}
