package io.arangomcp.access.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.util.List;
import java.util.Optional;

/** What a call would change, or why that cannot be said beforehand. */
public sealed interface Preview {
  /**
   * @param total with the documents that a drop or truncate would lose
   * @param recomputed the computed fields to which an undo would give new values
   * @param remarks what the tool adds, under names of its own
   * @param binding small, and fit to be stored. A run with a {@link Consent} to this aborts unless
   *     it changes the same revisions of the same documents.
   */
  record Of(
      long total,
      Counts counts,
      List<Steps.Step> steps,
      Recording.Diff diff,
      Optional<Loss> loss,
      Optional<String> notUndoable,
      List<String> recomputed,
      ObjectNode remarks,
      JsonNode binding)
      implements Preview {
    /** As a caller gets it. */
    public ObjectNode shown() {
      ObjectNode shown = Json.object("would_change", total);
      if (loss.isEmpty() || counts.total() > 0) {
        shown.setAll(counts.toJson().<ObjectNode>without("total"));
      }
      return shown
          .<ObjectNode>setAll(
              Json.objectWithoutNulls(
                  "preview_id", diff.id().orElse(null),
                  "by_field", diff.byField().isEmpty() ? null : diff.byField(),
                  "steps", steps.isEmpty() ? null : steps.stream().map(Steps.Step::toJson).toList(),
                  "sample", diff.sample().isEmpty() ? null : diff.sample(),
                  "not_undoable", notUndoable.orElse(null),
                  "undo_recomputes", recomputed.isEmpty() ? null : recomputed,
                  "would_lose", loss.map(Loss::toJson).orElse(null)))
          .setAll(remarks);
    }
  }

  /**
   * @param reason completes "there is no preview, because ..."
   */
  record None(String reason) implements Preview {}
}
