package io.arangomcp.gate;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.Policy;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.identity.Caller;
import io.arangomcp.telemetry.AuditLog;
import io.arangomcp.telemetry.Metrics;
import io.arangomcp.telemetry.Span;
import io.arangomcp.telemetry.Telemetry;
import io.arangomcp.telemetry.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The step recorded: it sees every call, refusals included, exactly once. */
public record CallRecorder(Telemetry telemetry, AuditLog audit) {
  private static final Logger LOG = Logger.getLogger(CallRecorder.class.getName());

  /** The only arguments that an audit event may hold: they name things, and are not data. */
  private static final List<String> TARGETS =
      Texts.words(
          """
          database_name collection_name graph_name edge_collection_name view_name analyzer_name
          username target_username document_key document_key_or_id transaction_id change_id
          template_id backup_id name
          """);

  /** The same things, as ArangoDB's HTTP API names them. */
  private static final Map<String, String> API_TARGETS =
      Map.of(
          "collection", "collection_name",
          "collection-name", "collection_name",
          "graph", "graph_name",
          "view-name", "view_name",
          "user", "username",
          "vertex", "document_key",
          "edge", "document_key");

  private static final int LONGEST_TARGET = 256;

  Outcome record(Attempt attempt, Supplier<Outcome> call) {
    Tool<?> called = attempt.invocation().tool();
    return telemetry.span(
        "mcp.tool.call",
        span -> {
          Outcome outcome = null;
          try {
            outcome = call.get();
            return outcome;
          } finally {
            // Even a call that ran out of memory was attempted.
            finish(called, attempt, outcome, span);
          }
        });
  }

  /**
   * A call that reached no tool. Nothing says that it would only have read.
   *
   * @param tool the one that it named; any other name is the caller's own text, and is left out
   */
  void recordRefusal(Caller caller, Optional<Tool<?>> tool, String errorCode) {
    audit.write(
        Json.object(
            "actor", caller.actor(),
            "action", tool.map(Tool::name).orElse("tools/call"),
            "target", Json.object(),
            "outcome", Verdict.ERROR.label(),
            "error_code", errorCode));
  }

  private void finish(Tool<?> called, Attempt attempt, @Nullable Outcome outcome, Span span) {
    Policy policy = attempt.invocation().tool().policy();
    Verdict verdict = verdict(outcome);

    String errorCode =
        switch (outcome) {
          case Outcome.Failed failed -> failed.failure().wireCode();
          case Outcome.Unavailable _ -> "tool_not_enabled";
          case null, default -> null;
        };
    // A tool that failed to name the one it runs may have been meant to write.
    if (!attempt.onlyAsks
        && (policy.effect() != Effect.READ || attempt.invocation().tool().delegates())) {
      audit.write(event(called, attempt, verdict, errorCode));
    }
    String ending = requireNonNullElse(errorCode, verdict.label());
    LOG.fine(
        () -> "%s: %s in %d ms".formatted(called.name(), ending, attempt.elapsed().toMillis()));
    if (!telemetry.isOn()) {
      return;
    }

    // What a tool delegates to may be named by a user, so it is never a label.
    String operation = Texts.lowerCase(policy.effect());
    span.attribute("mcp.tool.name", called.name())
        .attribute("mcp.tool.operation", operation)
        .attribute("mcp.tool.category", Texts.lowerCase(policy.category()))
        .verdict(verdict);
    Optional<Metrics> metrics = telemetry.metrics();
    metrics.ifPresent(all -> all.toolCall(called.name(), operation, verdict, attempt.elapsed()));
    if (outcome instanceof Outcome.Failed(Failure failure, _, _)) {
      metrics.ifPresent(all -> all.refusal(failure.code(), Texts.lowerCase(policy.limits())));
    }
  }

  private static Verdict verdict(@Nullable Outcome outcome) {
    return switch (outcome) {
      case null -> Verdict.ERROR;
      case Outcome.Success _ -> Verdict.SUCCESS;
      case Outcome.Failed failed -> Verdict.of(failed.failure());
      case Outcome.Unavailable _ -> Verdict.DENIED;
    };
  }

  private static ObjectNode event(
      Tool<?> called, Attempt attempt, Verdict verdict, @Nullable String errorCode) {
    Tool<?> tool = attempt.invocation().tool();
    ObjectNode target = Json.object("scope", tool.policy().reach().wireName());
    target.put("category", Texts.lowerCase(tool.policy().category()));
    for (Map.Entry<String, JsonNode> argument : attempt.invocation().arguments().properties()) {
      String name = API_TARGETS.getOrDefault(argument.getKey(), argument.getKey());
      // A whole number is accepted where text is wanted, so it can name a target too.
      JsonNode value = argument.getValue();
      if (TARGETS.contains(name)
          && (value.isTextual() || value.isIntegralNumber())
          && !value.asText().isEmpty()) {
        target.put(name, cut(value.asText()));
      }
    }
    return Json.objectWithoutNulls(
        "actor", attempt.caller.actor(),
        "action", tool.name(),
        "via", tool.name().equals(called.name()) ? null : called.name(),
        "target", target,
        "dry_run", attempt.meta.path("dry_run"),
        "change_id", attempt.meta.path("change_id"),
        "changes", attempt.changed == null ? null : attempt.changed.toJson(),
        "outcome", verdict.label(),
        "error_code", errorCode);
  }

  private static String cut(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_TARGET
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_TARGET));
  }
}
