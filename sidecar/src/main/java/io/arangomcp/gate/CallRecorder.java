package io.arangomcp.gate;

import java.util.function.Supplier;
import java.util.logging.Logger;

/** The step recorded: it sees every call of a tool that exists, refusals included, exactly once. */
public final class CallRecorder {
  private static final Logger LOG = Logger.getLogger(CallRecorder.class.getName());

  Outcome record(Attempt attempt, Supplier<Outcome> call) {
    Outcome outcome = call.get();
    LOG.fine(
        () ->
            "%s: %s in %d ms"
                .formatted(
                    attempt.invocation().tool().name(),
                    describe(outcome),
                    attempt.elapsed().toMillis()));
    return outcome;
  }

  private static String describe(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Success _ -> "success";
      case Outcome.Failed failed -> failed.failure().wireCode();
      case Outcome.Unavailable _ -> "not enabled";
    };
  }
}
