package io.arangomcp.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.gate.Outcome;
import io.arangomcp.gate.ResultFormat;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.identity.Caller;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/**
 * A command that is one call of a tool through the gate. The profile, denylists and access rules
 * hold as ever.
 */
abstract class ToolCommand implements Callable<Integer> {
  private static final Duration TIME_TO_REPORT = Duration.ofSeconds(15);

  @Option(names = "--quiet", description = "Draw no progress bar.")
  private boolean quiet;

  final Environment environment;
  final Supplier<Settings> source;

  ToolCommand(Environment environment, Supplier<Settings> source) {
    this.environment = environment;
    this.source = source;
  }

  Caller caller(Sidecar sidecar) {
    return sidecar.localCaller();
  }

  /** Calls the tool, prints its answer, and gives the status. */
  final int run(Settings settings, String tool, ObjectNode arguments, boolean saidYes) {
    ProgressBar bar =
        new ProgressBar(
            quiet
                ? new PrintStream(OutputStream.nullOutputStream(), false, UTF_8)
                : environment.err(),
            new TerminalApprover(environment, saidYes));
    CompletableFuture<Boolean> reported = new CompletableFuture<>();
    // After Ctrl-C, the call still removes its partial file or says what it has stored.
    Thread onSignal =
        new Thread(
            () -> {
              bar.cancellation().cancel();
              reported
                  .completeOnTimeout(false, TIME_TO_REPORT.toSeconds(), TimeUnit.SECONDS)
                  .join();
            });
    Runtime.getRuntime().addShutdownHook(onSignal);
    try (Sidecar sidecar = new Sidecar(settings, environment)) {
      Outcome outcome = sidecar.gate().call(caller(sidecar), bar, tool, arguments);
      if (outcome instanceof Outcome.Unavailable) {
        String advice =
            sidecar.profile().allows(Effect.WRITE) ? "" : " It needs --profile developer.";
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
