package io.arangomcp.access.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.channel.Channel;
import io.arangomcp.access.rules.Right;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a call would have written. Under {@link WriteMode.Rehearse}, every scope notes its writes
 * here and then aborts.
 *
 * <p>An abort does not return generated keys, and until it comes, the documents are locked against
 * other writers. A scope does not see what an earlier one wrote.
 */
public final class Rehearsal {
  private final boolean preview;
  private final Recording recording;
  private final Changes changes = new Changes(Recording.NONE);
  private final List<Steps.Step> steps = new ArrayList<>();
  private final ArrayNode fingerprints = Json.array();
  private final ObjectNode remarks = Json.object();
  private @Nullable Channel channel;
  private @Nullable JsonNode plan;
  private @Nullable Loss loss;
  private long lostUnseen;
  private @Nullable String obstacle;

  public Rehearsal() {
    this(false, Recording.NONE);
  }

  private Rehearsal(boolean preview, Recording recording) {
    this.preview = preview;
    this.recording = recording;
  }

  /**
   * One that any writer may ask for unconfirmed, and that therefore keeps out of others' way: it
   * takes no exclusive lock, and never truncates.
   */
  public static Rehearsal forPreview(Recording recording) {
    return new Rehearsal(true, recording);
  }

  boolean isPreview() {
    return preview;
  }

  Recording recording() {
    return recording;
  }

  public void add(Channel within, Changes scope) {
    note(within, scope, scope.fingerprint());
  }

  /** Adds fields to the preview, which shows nothing else of the tool's own result. */
  public void show(ObjectNode fields) {
    remarks.setAll(fields);
  }

  /**
   * For work in batches, which holds each document to its revision by itself. The approval then
   * carries this plan, in place of a fingerprint of every batch.
   */
  public void bindTo(JsonNode ownPlan) {
    plan = ownPlan;
  }

  private void note(Channel within, Changes scope, String fingerprint) {
    if (hasStopped()) {
      return;
    }
    channel = within;
    // An open transaction has a record of its own.
    if (!scope.recording().equals(recording)) {
      scope.recording().since(MissingNode.getInstance()).forEach(recording::add);
    }
    recording.mark();
    changes.addAll(scope);
    steps.addAll(scope.steps().all());
    fingerprints.add(fingerprint);
  }

  /**
   * Ends the rehearsal where a drop or truncate would come, after these writes of its scope.
   *
   * @param copied whether those include the documents that it removes
   */
  Failure stopBefore(Channel within, Loss lost, Changes scope, boolean copied) {
    note(within, scope, scope.fingerprintWith(lost));
    if (!hasStopped()) {
      loss = lost;
      if (!copied) {
        lostUnseen = lost.documents();
        changes.cannotBeUndone(Loss.NOT_KEPT);
      }
    }
    return new Failure(FailureCode.PREVIEW_UNAVAILABLE, "A drop or truncate cannot be rehearsed.");
  }

  /** The reason is kept here, since a tool or script may catch the failure and go on. */
  Failure obstruct(String because) {
    obstacle = hasStopped() ? obstacle : because;
    return new Failure(
        FailureCode.PREVIEW_UNAVAILABLE, "This cannot be rehearsed, because " + because + ".");
  }

  /** Whether it ended on purpose, so that the failure which the work threw says nothing. */
  public boolean hasStopped() {
    return loss != null || obstacle != null;
  }

  void expectDistinctBatches() {
    changes.expectDistinctBatches();
  }

  long total() {
    return changes.total();
  }

  public Counts counts() {
    return changes.counts();
  }

  public Preview preview(UndoOffer undo) {
    if (obstacle != null) {
      return new Preview.None(obstacle);
    }
    Optional<Channel> within = Optional.ofNullable(channel);
    Optional<String> notUndoable =
        changes
            .irreversible()
            .or(
                () ->
                    within.flatMap(
                        used ->
                            undo.withheld(
                                used.rights(),
                                changes.destructiveKinds(),
                                changes.dropsCollection())));
    return new Preview.Of(
        changes.total() + lostUnseen,
        counts(),
        steps,
        within
            .filter(used -> used.rights().has(Right.READ) && changes.total() > 0)
            .map(used -> recording.diff(used, changes.summary()))
            .orElseGet(Recording.Diff::none),
        Optional.ofNullable(loss),
        notUndoable,
        notUndoable.isPresent() ? List.of() : changes.recomputedByUndo(),
        remarks,
        Json.objectWithoutNulls(
            "steps",
            plan == null ? fingerprints : Json.array(),
            "stopped",
            loss != null || plan != null,
            "undoable",
            notUndoable.isEmpty(),
            "plan",
            plan));
  }
}
