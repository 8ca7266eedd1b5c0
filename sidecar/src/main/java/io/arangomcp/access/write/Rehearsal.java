package io.arangomcp.access.write;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.Right;
import io.arangomcp.access.rules.Rights;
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
  private final Changes changes = new Changes();
  private final List<Steps.Step> steps = new ArrayList<>();
  private final ArrayNode fingerprints = Json.array();
  private final ObjectNode remarks = Json.object();
  private @Nullable Rights rights;
  private @Nullable Loss loss;
  private @Nullable String obstacle;

  public Rehearsal() {
    this(false);
  }

  private Rehearsal(boolean preview) {
    this.preview = preview;
  }

  /**
   * One that any writer may ask for unconfirmed, and that therefore keeps out of others' way: it
   * takes no exclusive lock, and stops short of a truncate.
   */
  public static Rehearsal forPreview() {
    return new Rehearsal(true);
  }

  boolean isPreview() {
    return preview;
  }

  public void add(Rights rights, Changes scope) {
    note(rights, scope, scope.fingerprint());
  }

  /** Adds fields to the preview, which shows nothing of the tool's own result. */
  public void show(ObjectNode fields) {
    remarks.setAll(fields);
  }

  private void note(Rights ofCaller, Changes scope, String fingerprint) {
    if (!hasStopped()) {
      rights = ofCaller;
      changes.addAll(scope);
      steps.addAll(scope.steps().all());
      fingerprints.add(fingerprint);
    }
  }

  /** Ends the rehearsal where a drop or truncate would come, after these writes of its scope. */
  Failure stopBefore(Rights rights, Loss lost, Changes scope) {
    note(rights, scope, scope.fingerprintWith(lost));
    loss = hasStopped() ? loss : lost;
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
    return new Preview.Of(
        counts(),
        steps,
        rights != null && rights.has(Right.READ) ? changes.sample().toJson() : Json.array(),
        Optional.ofNullable(loss),
        loss == null
            ? changes
                .irreversible()
                .or(
                    () ->
                        Optional.ofNullable(rights)
                            .flatMap(held -> undo.withheld(held, changes.destructiveKinds())))
            : Optional.of(Loss.NOT_KEPT),
        remarks,
        Json.object("steps", fingerprints, "stopped", loss != null));
  }
}
