package io.arangomcp.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Preview;
import io.arangomcp.access.Rehearsal;
import io.arangomcp.access.UndoLog;
import io.arangomcp.access.WriteTerms;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.config.Settings;
import io.arangomcp.config.WriteSettings;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The steps around a tool's action that preview it, cap it and record it for undo. */
public final class SafeWrites {
  private static final String WOULD_FAIL = "would_fail";

  private final UndoLog undoLog;
  private final long ceiling;
  private final Duration previewTime;
  private final boolean undoIsOff;

  public SafeWrites(UndoLog undoLog, Settings settings) {
    this.undoLog = undoLog;
    this.ceiling =
        settings.find(WriteSettings.MAX_CHANGES).map(Long::valueOf).orElse(WriteTerms.NO_CAP);
    this.previewTime = settings.get(WriteSettings.PREVIEW_TIME);
    this.undoIsOff = settings.get(WriteSettings.UNDO_LIFETIME).isZero();
  }

  /** Fresh terms for one run of the call. */
  WriteTerms terms(Tool.Bound<?> bound) {
    if (bound.tool().policy().operation() == Operation.READ && bound.tool().countsFor().isEmpty()) {
      return WriteTerms.capped(WriteTerms.NO_CAP);
    }
    return WriteTerms.capped(
        Math.min(ceiling, bound.value(SharedArgument.MAX_CHANGES).asLong(WriteTerms.NO_CAP)));
  }

  /**
   * Runs the action and aborts what it writes. For a commit, the preview is all that the
   * transaction has changed.
   *
   * @param opener makes the call that the action runs with
   * @throws Failure if the write itself would fail
   */
  Preview preview(
      Tool.Bound<?> bound, Deadline deadline, BiFunction<Deadline, WriteTerms, Call> opener) {
    if (!bound.tool().takes(SharedArgument.DRY_RUN)) {
      return new Preview.None("no abort could take back what it does");
    }
    if (bound.shared(SharedArgument.TRANSACTION_ID).isPresent()) {
      return new Preview.None("it runs in an open transaction, which an abort would end");
    }
    Rehearsal rehearsal = Rehearsal.forPreview();
    Deadline brief = deadline.atMost(previewTime);
    Call call = opener.apply(brief, terms(bound).rehearsing(rehearsal));
    call.previewed(!bound.isDryRun());
    undoWithheld(call).ifPresent(rehearsal::cannotBeUndone);
    try {
      bound.run(call);
      return rehearsal.preview();
    } catch (Failure e) {
      if (rehearsal.hasStopped()) {
        return rehearsal.preview();
      }
      if (brief.isOver()) {
        deadline.check();
        return new Preview.None("it takes longer than " + previewTime.toSeconds() + " seconds");
      }
      if (e.code() == FailureCode.PARTIAL_FAILURE
          && rehearsal.preview() instanceof Preview.Of rest) {
        rest.shown().set(WOULD_FAIL, Json.object("message", e.getMessage()).setAll(e.details()));
        return rest;
      }
      throw e.adding(
          bound.isDryRun()
              ? "This was a preview."
              : "It failed when it was tried out for approval, so nobody was asked.");
    }
  }

  /** The answer to {@code dry_run}. */
  static JsonNode answer(Preview preview) {
    return switch (preview) {
      case Preview.None none ->
          throw new Failure(
              FailureCode.PREVIEW_UNAVAILABLE,
              "There is no preview, because " + none.reason() + ". Nothing was changed.");
      case Preview.Of found -> {
        ObjectNode data =
            Json.object("status", "This was a dry run: nothing was changed.", "dry_run", true)
                .setAll(found.shown());
        if (data.has(WOULD_FAIL)) {
          Failure partial =
              new Failure(
                  FailureCode.PARTIAL_FAILURE,
                  "This was a dry run: nothing was changed. In a real run some items would fail; would_fail has what it would answer.");
          partial.details().setAll(data);
          throw partial;
        }
        yield data;
      }
    };
  }

  /** Runs the action, and records what it committed, even if it then fails. */
  JsonNode recording(Call call, Tool<?> tool, WriteTerms terms, Supplier<JsonNode> action) {
    try {
      return action.get();
    } finally {
      if (tool.countsFor().isEmpty()) {
        undoLog
            .save(call.caller(), tool.name(), terms, undoWithheld(call))
            .forEachEntry(call::meta);
      }
    }
  }

  /** Earlier documents are kept only for a caller who could ask for them back. */
  private Optional<String> undoWithheld(Call call) {
    if (undoIsOff) {
      return Optional.of("undo is switched off");
    }
    return call.exposure().allows(call.caller(), "undo-change")
        ? Optional.empty()
        : Optional.of("undo-change is not enabled for this caller");
  }
}
