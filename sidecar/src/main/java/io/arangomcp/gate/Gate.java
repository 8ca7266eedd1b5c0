package io.arangomcp.gate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.Databases;
import io.arangomcp.access.MissingDatabase;
import io.arangomcp.access.OpenTransactions;
import io.arangomcp.access.Preview;
import io.arangomcp.access.WriteTerms;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import io.arangomcp.identity.Caller;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The one road from a caller to a tool: visible, valid, allowed, admitted, confirmed, run, bounded,
 * recorded.
 *
 * <p>Until a call is confirmed, its tool's hooks only get a database that refuses writes. A refusal
 * here never touches the caller's transaction, and a call's permit is free before its reply is
 * sent.
 */
public final class Gate {
  private static final Logger LOG = Logger.getLogger(Gate.class.getName());

  private final Exposure exposure;
  private final Admission admission;
  private final Confirmations confirmations;
  private final Databases databases;
  private final OpenTransactions transactions;
  private final SafeWrites writes;
  private final CallRecorder recorder;

  public Gate(
      Exposure exposure,
      Admission admission,
      Confirmations confirmations,
      Databases databases,
      OpenTransactions transactions,
      SafeWrites writes,
      CallRecorder recorder) {
    this.writes = writes;
    this.exposure = exposure;
    this.admission = admission;
    this.confirmations = confirmations;
    this.databases = databases;
    this.transactions = transactions;
    this.recorder = recorder;
  }

  public Exposure exposure() {
    return exposure;
  }

  public Outcome call(Caller caller, Client client, String name, ObjectNode arguments) {
    return exposure
        .find(name)
        .map(tool -> call(caller, client, new Invocation(tool, arguments)))
        .orElseGet(
            () -> {
              recordRefusal(caller, name, "unknown_tool");
              return new Outcome.Unavailable(
                  requireNonNull(new UnavailableTool(name, exposure, caller).getMessage()));
            });
  }

  void recordRefusal(Caller caller, String name, String errorCode) {
    recorder.recordRefusal(caller, exposure.find(name), errorCode);
  }

  public Outcome call(Caller caller, Client client, Invocation invocation) {
    Attempt attempt = new Attempt(caller, invocation);
    return recorder.record(
        attempt,
        () -> {
          try {
            return pass(attempt, client);
          } catch (UnavailableTool e) {
            return new Outcome.Unavailable(requireNonNull(e.getMessage()));
          } catch (Failure e) {
            return new Outcome.Failed(
                e, attempt.ran() && attempt.invocation().tool().wrapsErrors(), attempt.meta());
          } catch (RuntimeException e) {
            LOG.log(
                Level.SEVERE,
                "Tool " + attempt.invocation().tool().name() + " failed unexpectedly.",
                e);
            return new Outcome.Failed(
                Failure.ofTool(
                    "The server failed unexpectedly; its log has the details. If this call writes, check the data before repeating it."),
                false,
                attempt.meta());
          }
        });
  }

  private Outcome pass(Attempt attempt, Client client) {
    Tool.Bound<?> bound = visibleAndValid(attempt);
    admission.spendRate(attempt.caller(), bound.admittedAs(exposure));
    try {
      return admitAndRun(attempt, client, bound);
    } catch (MustAsk question) {
      question.awaitAnswer();
      // The rules may have changed while the person was reading.
      return admitAndRun(attempt, client, visibleAndValid(attempt));
    }
  }

  private Outcome admitAndRun(Attempt attempt, Client client, Tool.Bound<?> called) {
    Tool.Bound<?> bound = called;
    while (bound.delegates()) {
      try (var _ = admission.enter(bound.admittedAs(exposure))) {
        Call reading =
            open(
                attempt,
                client,
                bound,
                new Deadline(bound.tool().runtime(), client.cancellation()),
                null);
        attempt.becomes(withSharedArguments(bound.delegate(reading), bound));
      }
      bound = visibleAndValid(attempt);
    }
    try (var _ = admission.enter(bound.tool())) {
      Policy policy = bound.tool().policy();
      Bounds.checkInput(bound.checked(), policy.limits());
      JsonNode data = run(attempt, client, bound);
      return new Outcome.Success(data, Bounds.bound(data, policy, attempt.meta()), attempt.meta());
    }
  }

  private Tool.Bound<?> visibleAndValid(Attempt attempt) {
    Tool<?> tool = attempt.invocation().tool();
    exposure.requireAdmitted(attempt.caller());
    if (!exposure.isActive(attempt.caller(), tool)) {
      throw new UnavailableTool(tool.name(), exposure, attempt.caller());
    }
    TokenGrants.requireScope(attempt.caller(), tool);
    Tool.Bound<?> bound = tool.bind(attempt.invocation().arguments());
    TokenGrants.requireDatabase(attempt.caller(), bound, databases.defaultName());
    return bound;
  }

  private static Invocation withSharedArguments(Invocation delegate, Tool.Bound<?> outer) {
    ObjectNode arguments = Json.object().setAll(delegate.arguments());
    for (SharedArgument argument : SharedArgument.values()) {
      String name = argument.wireName();
      // A read has nothing to preview or to cap.
      boolean moot =
          delegate.tool().policy().operation() == Operation.READ
              && !delegate.tool().takes(argument)
              && (argument == SharedArgument.DRY_RUN || argument == SharedArgument.MAX_CHANGES);
      if (outer.tool().takes(argument) && outer.checked().has(name) && !moot) {
        JsonNode given = outer.sent().get(name);
        if (arguments.hasNonNull(name) && !arguments.get(name).equals(given)) {
          throw Failure.ofArguments("Argument " + name + " is given twice, with different values.");
        }
        arguments.set(name, given);
      }
    }
    return new Invocation(delegate.tool(), arguments);
  }

  private JsonNode run(Attempt attempt, Client client, Tool.Bound<?> bound) {
    Deadline deadline = new Deadline(bound.tool().runtime(), client.cancellation());
    Call examining = open(attempt, client, bound, deadline, null);
    try {
      return run(attempt, client, bound, examining);
    } catch (Failure e) {
      throw MissingDatabase.explained(examining::database, e);
    }
  }

  private JsonNode run(Attempt attempt, Client client, Tool.Bound<?> bound, Call examining) {
    Deadline deadline = examining.deadline();
    if (bound.isDryRun()) {
      attempt.meta().put("dry_run", true);
      bound.examine(examining);
      return SafeWrites.answer(preview(attempt, client, bound, deadline));
    }
    Optional<String> transactionId = bound.shared(SharedArgument.TRANSACTION_ID);
    if (transactionId.isPresent()) {
      return runInTransaction(attempt, client, bound, examining, transactionId.get());
    }
    Optional<Confirmed> confirmed =
        bound
            .examine(examining)
            .map(concern -> confirm(attempt, client, bound, examining, concern));
    WriteTerms terms =
        confirmed
            .flatMap(Confirmed::binding)
            .map(writes.terms(bound)::matching)
            .orElseGet(() -> writes.terms(bound));
    Call acting = open(attempt, client, bound, deadline, terms);
    return writes.recording(
        acting, bound.tool(), terms, () -> act(attempt, bound, confirmed, acting));
  }

  private JsonNode runInTransaction(
      Attempt attempt, Client client, Tool.Bound<?> bound, Call examining, String id) {
    Call acting = open(attempt, client, bound, examining.deadline(), writes.terms(bound));
    try (OpenTransactions.Turn turn = transactions.takeTurn(acting.database(), id)) {
      return turn.join(
          joined -> {
            // The commit's confirmation covers whatever an abort would take back.
            Optional<Confirmed> confirmed =
                bound
                    .examine(examining.within(joined.readOnly()))
                    .filter(concern -> !concern.undoneByAbort())
                    .map(concern -> confirm(attempt, client, bound, examining, concern));
            return act(attempt, bound, confirmed, acting.within(joined));
          });
    }
  }

  private Confirmed confirm(
      Attempt attempt, Client client, Tool.Bound<?> bound, Call examining, Concern concern) {
    return confirmations.confirm(
        examining,
        bound,
        concern,
        new Lazy<>(() -> preview(attempt, client, bound, examining.deadline())));
  }

  private Preview preview(Attempt attempt, Client client, Tool.Bound<?> bound, Deadline deadline) {
    // What a tool says of a run that was aborted does not belong in the call's result.
    Attempt aside = new Attempt(attempt.caller(), attempt.invocation());
    return writes.preview(
        bound, deadline, (brief, terms) -> open(aside, client, bound, brief, terms));
  }

  private static JsonNode act(
      Attempt attempt, Tool.Bound<?> bound, Optional<Confirmed> confirmed, Call call) {
    confirmed.ifPresent(given -> call.confirmed(given.at()));
    attempt.starts();
    return bound.run(call);
  }

  /** Without terms, or for a read that keeps no counters, its database refuses every write. */
  private Call open(
      Attempt attempt,
      Client client,
      Tool.Bound<?> bound,
      Deadline deadline,
      @Nullable WriteTerms terms) {
    boolean counts =
        bound
            .tool()
            .countsFor()
            .filter(twin -> exposure.allows(attempt.caller(), twin))
            .isPresent();
    boolean writable =
        terms != null && (counts || bound.tool().policy().operation() != Operation.READ);
    WriteTerms held = terms == null ? WriteTerms.capped(WriteTerms.NO_CAP) : terms;
    Caller caller = attempt.caller();
    Function<String, Database> opener =
        name ->
            ActorRules.checked(
                bound.tool(), databases.open(caller, name, deadline, writable, held));
    Supplier<Database> own =
        new Lazy<>(
            () ->
                opener.apply(
                    bound
                        .shared(SharedArgument.DATABASE_NAME)
                        .or(
                            () ->
                                SharedArgument.TRANSACTION_ID
                                    .textIn(bound.checked())
                                    .map(id -> transactions.databaseOf(caller, id)))
                        .orElseGet(databases::defaultName)));
    return new Call(caller, client, deadline, bound.tool(), exposure, opener, own, attempt.meta());
  }
}
