package io.arangomcp.gate;

import io.arangomcp.access.Preview;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Product;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.PolicySettings.ConfirmationMode;
import io.arangomcp.config.Settings;
import io.arangomcp.state.StateStore;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The step confirmed. When nobody can confirm a call that needs it, the call does not run.
 *
 * <p>The mode says who is asked. An operator's token counts in every mode, since whoever holds the
 * secret could change the mode too.
 */
public final class Confirmations {
  /** A longer command is given in the error's details only. */
  private static final int LONGEST_QUOTED_COMMAND = 2000;

  private final Optional<ConfirmationTokens> tokens;
  private final ConfirmationMode mode;
  private final ClientApprover inClient;
  private final Optional<Approver> console;
  private final StateStore store;
  private final InstantSource clock;
  private final Instant startedAt;

  /**
   * @param console present if this server has one
   */
  public Confirmations(
      Settings settings, StateStore store, InstantSource clock, Optional<Approver> console) {
    this.mode = settings.get(PolicySettings.CONFIRMATION_MODE);
    this.inClient =
        new ClientApprover(
            new Approvals(
                Approvals.Channel.CLIENT,
                store,
                clock,
                settings.get(PolicySettings.APPROVAL_TIME)));
    this.console = console;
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
    ApprovalRequest request = new ApprovalRequest(call, bound, concern, preview);
    Optional<Approver> operator = call.client().operator();
    if (operator.isPresent()) {
      return operator.get().approve(request);
    }
    boolean hasToken =
        tokens.isPresent() && bound.shared(SharedArgument.CONFIRMATION_TOKEN).isPresent();
    if (mode == ConfirmationMode.TOKEN || hasToken) {
      return byToken(call, bound, concern);
    }
    return call.client()
        .person()
        .filter(_ -> mode == ConfirmationMode.CLIENT)
        .map(person -> inClient.approve(request, person))
        .or(() -> console.map(approver -> approver.approve(request)))
        .orElseGet(() -> byToken(call, bound, concern));
  }

  private Confirmed byToken(Call call, Tool.Bound<?> bound, Concern concern) {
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
    String need =
        (mode == ConfirmationMode.CLIENT ? "This client cannot ask its user for approval. " : "")
            + "This call needs a person's confirmation, because "
            + concern.reason();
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
