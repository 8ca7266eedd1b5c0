package io.arangomcp.gate.tool;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Parameter;
import io.arangomcp.gate.arguments.Signature;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.policy.Trait;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A tool with arguments that have passed its checks. Only the gate may make or run one. */
public final class BoundTool<A> {
  private final Tool<A> tool;
  private final ObjectNode sent;
  private final ObjectNode checked;
  private final Lazy<A> arguments;

  /**
   * @param rights gives the caller's rights in the database that these checked arguments mean
   * @throws Failure naming the argument and what it takes
   */
  public BoundTool(Tool<A> tool, ObjectNode sent, Function<BoundTool<A>, Rights> rights) {
    String transactionId = SharedArgument.TRANSACTION_ID.wireName();
    if (!sent.path(transactionId).asText("").isEmpty()
        && tool.parameters().stream().map(Parameter::name).noneMatch(transactionId::equals)) {
      throw Failure.ofArguments(
          tool.name()
              + " cannot run inside a transaction, so it takes no transaction_id. Nothing was run, and the transaction is still open.");
    }
    boolean goesOn =
        tool.pagedList().isPresent()
            && !sent.path(SharedArgument.CURSOR.wireName()).asText("").isEmpty();
    this.tool = tool;
    this.sent = sent;
    // Beside a cursor nothing is required, and nothing has a default.
    List<Parameter> given =
        tool.parameters().stream().filter(each -> !goesOn || sent.hasNonNull(each.name())).toList();
    this.checked = Signature.bind(given, goesOn ? Json.shallowCopy(sent).removeNulls() : sent);
    this.arguments =
        new Lazy<>(() -> tool.declared.signature.construct(checked, () -> rights.apply(this)));
  }

  /** Has the tool's record check how its arguments go together. */
  public void construct() {
    if (cursor().isEmpty()) {
      var _ = arguments.get();
    }
  }

  public Tool<A> tool() {
    return tool;
  }

  public ObjectNode sent() {
    return sent;
  }

  public ObjectNode checked() {
    return checked;
  }

  public Optional<String> shared(SharedArgument argument) {
    return Optional.ofNullable(value(argument).textValue());
  }

  /** A missing node if it is not given or not taken. */
  public JsonNode value(SharedArgument argument) {
    return tool.takes(argument) ? checked.path(argument.wireName()) : MissingNode.getInstance();
  }

  public boolean isDryRun() {
    return value(SharedArgument.DRY_RUN).asBoolean();
  }

  /** Present if the call only asks for the next page, and so runs nothing. */
  public Optional<String> cursor() {
    return tool.pagedList().flatMap(_ -> shared(SharedArgument.CURSOR));
  }

  /** Those that arguments name one by one. */
  public List<CollectionName> collections() {
    return tool.declared.signature.collectionsIn(arguments.get());
  }

  /** Naming a tool that is always admitted is as good as calling it. */
  public Tool<?> admittedAs(Exposure exposure) {
    return Optional.ofNullable(tool.declared.forwardsTo)
        .flatMap(name -> exposure.find(name.apply(arguments.get())))
        .filter(named -> named.is(Trait.ALWAYS_ADMITTED))
        .orElse(tool);
  }

  public boolean delegates() {
    return tool.delegates() && cursor().isEmpty();
  }

  /** The call that it stands for, with the shared arguments handed on. */
  public Invocation delegate(Call call) {
    Invocation inner = requireNonNull(tool.declared.delegate).apply(call, arguments.get());
    ObjectNode all = Json.object().setAll(inner.arguments());
    for (SharedArgument argument : SharedArgument.values()) {
      String name = argument.wireName();
      // A read has nothing to preview or to cap.
      boolean moot =
          inner.tool().policy().effect() == Effect.READ
              && !inner.tool().takes(argument)
              && (argument == SharedArgument.DRY_RUN || argument == SharedArgument.MAX_CHANGES);
      if (!value(argument).isMissingNode() && !moot) {
        if (all.hasNonNull(name) && !all.get(name).equals(sent.get(name))) {
          throw Failure.ofArguments("Argument " + name + " is given twice, with different values.");
        }
        all.set(name, sent.get(name));
      }
    }
    return new Invocation(inner.tool(), all);
  }

  /** Refuses what can never run, and says what a person must confirm. */
  public Optional<Concern> examine(Call call) {
    Tool.Builder<A> declared = tool.declared;
    declared.rights.forEach(right -> call.database().rights().require(right));
    Optional<String> twin =
        call.exposure().deniedAmong(declared.twinsOfCall.apply(call, arguments.get()));
    if (twin.isPresent()) {
      throw Failure.ofTool(
          "This call does the work of " + twin.get() + ", which is denied here. Nothing was run.");
    }
    declared.check.accept(call, arguments.get());
    return declared.concern.apply(call, arguments.get());
  }

  public JsonNode run(Call call) {
    return requireNonNull(tool.declared.action).apply(call, arguments.get());
  }
}
