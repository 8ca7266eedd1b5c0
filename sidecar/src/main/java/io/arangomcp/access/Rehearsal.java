package io.arangomcp.access;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.Right;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a call would have written. Give one to {@link Database#rehearsing}, and every scope on that
 * database notes its writes here and then aborts.
 *
 * <p>An abort does not return generated keys, and until it comes, the documents are locked against
 * other writers. A scope does not see what an earlier one wrote.
 */
public final class Rehearsal {
  private final boolean preview;
  private final Changes changes = new Changes();
  private final ArrayNode steps = Json.array();
  private final ObjectNode remarks = Json.object();
  private boolean showsDocuments = true;
  private @Nullable ObjectNode loss;
  private @Nullable String obstacle;
  private @Nullable String withoutUndo;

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

  /** Has the preview warn that the real run could not be undone, whatever it writes. */
  public void cannotBeUndone(String because) {
    withoutUndo = because;
  }

  boolean isPreview() {
    return preview;
  }

  void add(Database database, Changes scope) {
    if (!hasStopped()) {
      note(database, scope);
      steps.add(scope.fingerprint());
    }
  }

  void show(ObjectNode fields) {
    remarks.setAll(fields);
  }

  private void note(Database database, Changes scope) {
    showsDocuments &= database.rights().has(Right.READ);
    changes.addAll(scope);
  }

  /** Ends the rehearsal where a drop or truncate would come, after these writes of its scope. */
  Failure stopBefore(Database database, ObjectNode lost, Changes scope) {
    if (!hasStopped()) {
      note(database, scope);
      steps.add(WriteTerms.fingerprint(lost, scope));
      loss = lost;
    }
    return new Failure(FailureCode.PREVIEW_UNAVAILABLE, "A drop or truncate cannot be rehearsed.");
  }

  /** The reason is kept here, since a tool or script may catch the failure and go on. */
  Failure obstruct(String because) {
    if (!hasStopped()) {
      obstacle = because;
    }
    return new Failure(
        FailureCode.PREVIEW_UNAVAILABLE, "This cannot be rehearsed, because " + because + ".");
  }

  /** Whether it ended on purpose, so that the failure which the work threw says nothing. */
  public boolean hasStopped() {
    return loss != null || obstacle != null;
  }

  public long total() {
    return changes.total();
  }

  /**
   * {@code total}, and the count for each of the {@code collections}. Writes that cannot be told
   * apart stand under {@code shared}, if there are any.
   */
  public ObjectNode toJson() {
    return changes.counts();
  }

  public Preview preview() {
    if (obstacle != null) {
      return new Preview.None(obstacle);
    }
    ObjectNode summary = changes.summary();
    long lost = loss == null ? 0 : loss.path("documents").asLong();
    ObjectNode shown = Json.object("would_change", summary.remove("total").asLong() + lost);
    if (loss == null || total() > 0) {
      shown.setAll(summary);
    }
    ArrayNode sample = changes.sample().toJson();
    if (showsDocuments && !sample.isEmpty()) {
      shown.set("sample", sample);
    }
    Optional<String> irreversible =
        loss == null
            ? changes.irreversible().or(() -> Optional.ofNullable(withoutUndo))
            : Optional.of(Losses.NOT_KEPT);
    irreversible.ifPresent(reason -> shown.put("not_undoable", reason));
    if (loss != null) {
      shown.set("would_lose", loss);
    }
    shown.setAll(remarks);
    return new Preview.Of(
        shown, changes.oldRevisions(), Json.object("steps", steps, "stopped", loss != null));
  }
}
