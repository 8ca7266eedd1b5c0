package io.arangomcp.gate;

import io.arangomcp.access.Preview;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Product;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.Settings;
import io.arangomcp.state.StateStore;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;

/** The step confirmed. When nobody can confirm a call that needs it, the call does not run. */
public final class Confirmations {
  /** A longer command is given in the error's details only. */
  private static final int LONGEST_QUOTED_COMMAND = 2000;

  private final Optional<ConfirmationTokens> tokens;
  private final StateStore store;
  private final InstantSource clock;
  private final Instant startedAt;

  public Confirmations(Settings settings, StateStore store, InstantSource clock) {
    this.tokens = settings.find(PolicySettings.CONFIRMATION_SECRET).map(ConfirmationTokens::new);
    this.store = store;
    this.clock = clock;
    // A token tells its time to the millisecond.
    this.startedAt = Instant.ofEpochMilli(clock.millis());
  }

  /**
   * Spends the call's confirmation.
   *
   * @param preview runs the call's preview when first asked. A token is minted from the arguments
   *     alone, so it needs none.
   */
  Confirmed confirm(Call call, Tool.Bound<?> bound, Concern concern, Supplier<Preview> preview) {
    try {
      return new Confirmed(spend(call.caller().actor(), bound, concern), Optional.empty());
    } catch (Failure refusal) {
      if (!refusal.code().name().startsWith("CONFIRMATION")) {
        throw refusal;
      }
      String command =
          "%s confirm --actor %s --action %s --arguments-json %s"
              .formatted(
                  Product.NAME,
                  shellWord(call.caller().actor()),
                  shellWord(bound.tool().name()),
                  shellWord(ConfirmationTokens.covered(bound.sent())));
      Failure explained =
          refusal
              .adding(
                  "Nothing was run. Ask your user to have an operator run "
                      + (command.length() > LONGEST_QUOTED_COMMAND
                          ? "the command in confirm_command"
                          : "this command")
                      + ", then repeat the call unchanged with the printed token as confirmation_token"
                      + (command.length() > LONGEST_QUOTED_COMMAND ? "." : ": " + command))
              .with("confirm_command", command);
      explained.details().setAll(concern.details());
      throw explained;
    }
  }

  private Instant spend(String actor, Tool.Bound<?> bound, Concern concern) {
    String need = "This call needs a person's confirmation, because " + concern.reason();
    ConfirmationTokens verifier =
        tokens.orElseThrow(
            () ->
                new Failure(
                    FailureCode.CONFIRMATION_NOT_CONFIGURED,
                    need
                        + ", and nobody can give one until the server is restarted with MCP_CONFIRMATION_SECRET set."));
    String token =
        bound
            .shared(SharedArgument.CONFIRMATION_TOKEN)
            .orElseThrow(() -> new Failure(FailureCode.CONFIRMATION_REQUIRED, need + "."));
    ConfirmationTokens.Verified verified =
        verifier.verify(token, actor, bound.tool().name(), bound.sent(), clock.instant());
    if (!store.isShared() && verified.issuedBy().isBefore(startedAt)) {
      throw new Failure(
          FailureCode.CONFIRMATION_REPLAYED,
          "The confirmation token is older than this server process, so it may have been used already.");
    }
    // Kept past its expiry, for a replica whose clock is behind.
    StateStore.Entry spent =
        new StateStore.Entry(actor, Json.object(), verified.expiresAt().plusSeconds(60));
    if (!store.create(StateStore.Kind.SPENT_CONFIRMATION, verified.id(), spent)) {
      throw new Failure(
          FailureCode.CONFIRMATION_REPLAYED, "The confirmation token has been used already.");
    }
    return verified.issuedBy();
  }

  private static String shellWord(String text) {
    return text.matches("[\\w][\\w.@:-]*") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
