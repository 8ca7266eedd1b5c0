package io.arangomcp.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.Right;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Lazy;
import io.arangomcp.gate.arguments.Parameter;
import io.arangomcp.gate.arguments.Signature;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything there is to say about one tool. Its schema, annotations, visibility, limits and
 * documentation derive from this, and only the {@link Gate} can run it.
 *
 * @param <A> what its action receives as arguments
 */
public final class Tool<A> {
  /** The arguments of a tool that has none of its own. */
  public record NoArguments() {}

  /** When a person must confirm a call. */
  public enum Confirmation {
    NONE,
    CONDITIONAL,
    HUMAN
  }

  private final String name;
  private final Signature<A> signature;
  private final Policy policy;
  private final Lazy<List<Parameter>> parameters = new Lazy<>(this::allParameters);
  private final Builder<A> declared;

  private Tool(Builder<A> declared) {
    this.name = declared.name;
    this.signature = declared.signature;
    this.policy = requireNonNull(declared.policy, "A tool needs a policy.");
    this.declared = declared;
    declared.shared.addAll(
        SharedArgument.implied(
            policy,
            declared.shared,
            declared.delegate != null,
            declared.confirmation == Confirmation.HUMAN));
  }

  public static <A extends Record> Builder<A> named(String name, Class<A> arguments) {
    return named(name, Signature.of(arguments));
  }

  public static <A> Builder<A> named(String name, Signature<A> signature) {
    return new Builder<>(name, signature);
  }

  public String name() {
    return name;
  }

  public String purpose() {
    return declared.purpose;
  }

  boolean delegatesCalls() {
    return declared.delegate != null;
  }

  public Policy policy() {
    return policy;
  }

  public Confirmation confirmation() {
    return declared.confirmation;
  }

  /** Its own parameters, then the shared ones. */
  public List<Parameter> parameters() {
    return parameters.get();
  }

  private List<Parameter> allParameters() {
    return Stream.concat(
            signature.parameters().stream(),
            declared.shared.stream().map(SharedArgument::parameter))
        .toList();
  }

  public boolean takes(SharedArgument argument) {
    return declared.shared.contains(argument);
  }

  public boolean isDestructive() {
    return (policy.operation() != Operation.READ || declared.delegate != null)
        && !declared.additive;
  }

  /** A tool that runs others is read-only only where they all are. */
  boolean isReadOnly(Profile profile) {
    return policy.operation() == Operation.READ
        && (declared.delegate == null || !profile.allows(Operation.WRITE));
  }

  List<String> twins() {
    return declared.twins;
  }

  List<Right> rights() {
    return declared.rights;
  }

  Optional<String> countsFor() {
    return Optional.ofNullable(declared.countsFor);
  }

  Duration runtime() {
    return requireNonNullElse(declared.runtime, policy.limits().runtime());
  }

  boolean isAlwaysAdmitted() {
    return declared.alwaysAdmitted;
  }

  boolean wrapsErrors() {
    return declared.wrapsErrors;
  }

  /**
   * @throws Failure naming the argument and what it takes
   */
  Bound<A> bind(ObjectNode sent) {
    String transactionId = SharedArgument.TRANSACTION_ID.wireName();
    if (!sent.path(transactionId).asText("").isEmpty()
        && parameters().stream().noneMatch(parameter -> parameter.name().equals(transactionId))) {
      throw Failure.ofArguments(
          name
              + " cannot run inside a transaction, so it takes no transaction_id. Nothing was run, and the transaction is still open.");
    }
    ObjectNode checked = Signature.bind(parameters(), sent);
    return new Bound<>(this, sent, checked, signature.construct(checked));
  }

  /** The tool with arguments that have passed its checks. */
  record Bound<A>(Tool<A> tool, ObjectNode sent, ObjectNode checked, A arguments) {
    Optional<String> shared(SharedArgument argument) {
      return tool.takes(argument) ? argument.textIn(checked) : Optional.empty();
    }

    /** A missing node if it is not given or not taken. */
    JsonNode value(SharedArgument argument) {
      return tool.takes(argument) ? checked.path(argument.wireName()) : MissingNode.getInstance();
    }

    boolean isDryRun() {
      return value(SharedArgument.DRY_RUN).asBoolean();
    }

    /** Naming a tool that is always admitted is as good as calling it. */
    Tool<?> admittedAs(Exposure exposure) {
      return Optional.ofNullable(tool.declared.forwardsTo)
          .flatMap(name -> exposure.find(name.apply(arguments)))
          .filter(Tool::isAlwaysAdmitted)
          .orElse(tool);
    }

    boolean delegates() {
      return tool.delegatesCalls();
    }

    Invocation delegate(Call call) {
      return requireNonNull(tool.declared.delegate).apply(call, arguments);
    }

    Optional<Concern> examine(Call call) {
      tool.rights().forEach(right -> call.database().rights().require(right));
      tool.declared.check.accept(call, arguments);
      return tool.declared.concern.apply(call, arguments);
    }

    JsonNode run(Call call) {
      return requireNonNull(tool.declared.action).apply(call, arguments);
    }
  }

  /** Reads top to bottom: purpose, policy, shared arguments, confirmation, action. */
  public static final class Builder<A> {
    private final String name;
    private final Signature<A> signature;
    private final Set<SharedArgument> shared = EnumSet.noneOf(SharedArgument.class);
    private String purpose = "";
    private @Nullable Policy policy;
    private Confirmation confirmation = Confirmation.NONE;
    private BiFunction<Call, A, Optional<Concern>> concern = (_, _) -> Optional.empty();
    private BiConsumer<Call, A> check = (_, _) -> {};
    private List<String> twins = List.of();
    private List<Right> rights = List.of();
    private @Nullable Duration runtime;
    private @Nullable String countsFor;
    private boolean additive;
    private boolean alwaysAdmitted;
    private boolean wrapsErrors;
    private @Nullable BiFunction<Call, A, JsonNode> action;
    private @Nullable BiFunction<Call, A, Invocation> delegate;
    private @Nullable Function<A, String> forwardsTo;

    private Builder(String name, Signature<A> signature) {
      this.name = name;
      this.signature = signature;
    }

    /** Tells a model what the tool does and when to use it. */
    public Builder<A> purpose(String text) {
      purpose = text;
      return this;
    }

    public Builder<A> policy(
        Category category, Operation operation, Risk risk, Scope scope, LimitClass limits) {
      policy = new Policy(category, operation, risk, scope, limits);
      return this;
    }

    /** The policy of a low-risk read with standard limits. */
    public Builder<A> reads(Category category, Scope scope) {
      return policy(category, Operation.READ, Risk.LOW, scope, LimitClass.STANDARD);
    }

    public Builder<A> takes(SharedArgument... arguments) {
      shared.addAll(List.of(arguments));
      return this;
    }

    /** Every call needs a person's confirmation. */
    public Builder<A> confirmed(Concern always) {
      confirmedWhen((_, _) -> Optional.of(always));
      confirmation = Confirmation.HUMAN;
      return this;
    }

    /**
     * A call needs a person's confirmation when this finds a concern. It may read, but not write.
     */
    public Builder<A> confirmedWhen(BiFunction<Call, A, Optional<Concern>> finder) {
      confirmation = Confirmation.CONDITIONAL;
      concern = finder;
      return takes(SharedArgument.CONFIRMATION_TOKEN);
    }

    /** Refuses, by throwing, what can never run, before anyone is asked to confirm it. */
    public Builder<A> checks(BiConsumer<Call, A> refuser) {
      check = refuser;
      return this;
    }

    /**
     * It does the work of these tools, so denying one of them, or its category, denies this too.
     */
    public Builder<A> standsFor(String... toolNames) {
      twins = List.of(toolNames);
      return this;
    }

    /** Every call needs all of these, so it is hidden from a caller who has them nowhere. */
    public Builder<A> needs(Right... all) {
      rights = List.of(all);
      return this;
    }

    /**
     * A read that keeps usage counters. Its database is writable only for a caller who has this
     * other tool, and what it writes is not recorded for undo.
     */
    public Builder<A> keepsCountersFor(String writingTool) {
      countsFor = writingTool;
      return this;
    }

    /** Its writes only ever add. */
    public Builder<A> additive() {
      additive = true;
      return this;
    }

    /** A time limit in place of its class's. */
    public Builder<A> runsAtMost(Duration time) {
      runtime = time;
      return this;
    }

    /** It frees what callers hold, so it is never refused for rate or concurrency. */
    public Builder<A> alwaysAdmitted() {
      alwaysAdmitted = true;
      return this;
    }

    /**
     * The details of its own errors stand under {@code result}, as the contract has it for some
     * tools.
     */
    public Builder<A> wrapsErrors() {
      wrapsErrors = true;
      return this;
    }

    /** Its arguments may hold the name of the tool that it delegates to. */
    public Builder<A> forwardsTo(Function<A, String> toolName) {
      forwardsTo = toolName;
      return this;
    }

    /** The action returns the result's {@code data}, or throws a {@link Failure}. */
    public Tool<A> runs(BiFunction<Call, A, JsonNode> body) {
      action = body;
      return new Tool<>(this);
    }

    /**
     * It runs something else, which then passes the gate with its own class, limits and
     * confirmation. The resolver may read, but not write. Shared arguments are handed on to a tool
     * that lacks them.
     */
    public Tool<A> delegates(BiFunction<Call, A, Invocation> resolver) {
      delegate = resolver;
      return new Tool<>(this);
    }
  }
}
