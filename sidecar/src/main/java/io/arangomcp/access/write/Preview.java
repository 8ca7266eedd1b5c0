package io.arangomcp.access.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.util.List;
import java.util.Optional;

/** What a call would change, or why that cannot be said beforehand. */
public sealed interface Preview {
  /**
   * @param sample the first documents, as {@code {id, change, fields, before, after}}
   * @param remarks what the tool adds, under names of its own
   * @param binding small, and fit to be stored. A run with a {@link Consent} to this aborts unless
   *     it changes the same revisions of the same documents.
   */
  record Of(
      Counts counts,
      List<Steps.Step> steps,
      ArrayNode sample,
      Optional<Loss> loss,
      Optional<String> notUndoable,
      ObjectNode remarks,
      JsonNode binding)
      implements Preview {
    public long total() {
      return counts.total() + loss.map(Loss::documents).orElse(0L);
    }

    /** As a caller gets it. */
    public ObjectNode shown() {
      ObjectNode shown = Json.object("would_change", total());
      if (loss.isEmpty() || counts.total() > 0) {
        shown.setAll(counts.toJson().<ObjectNode>without("total"));
      }
      return shown
          .<ObjectNode>setAll(
              Json.objectWithoutNulls(
                  "steps",
                  steps.isEmpty() ? null : steps.stream().map(Steps.Step::toJson).toList(),
                  "sample",
                  sample.isEmpty() ? null : sample,
                  "not_undoable",
                  notUndoable.orElse(null),
                  "would_lose",
                  loss.map(Loss::toJson).orElse(null)))
          .setAll(remarks);
    }
  }

  /**
   * @param reason completes "there is no preview, because ..."
   */
  record None(String reason) implements Preview {}
}
