package io.arangomcp.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.channel.Written;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What became of each item of a bulk write.
 *
 * @param items what was sent, in the order of the outcomes
 * @param done what happened to a document that was written, such as "created"
 */
record BulkOutcome(List<ObjectNode> items, List<Written> outcomes, String done) {
  /** To be called inside the scope, where the failure aborts the transaction. */
  BulkOutcome allOrNothing() {
    if (failures() > 0) {
      throw failure(
          "%d of %d documents could not be %s.".formatted(failures(), items.size(), done), false);
    }
    return this;
  }

  /**
   * The result, if every item was written. To be called once the scope has ended and what it wrote
   * stands.
   */
  JsonNode result() {
    long written = items.size() - failures();
    String count = "%d of %d documents were %s".formatted(written, items.size(), done);
    if (written == 0 && !items.isEmpty()) {
      throw failure(count + ". Nothing was changed.", true);
    }
    if (written < items.size()) {
      throw failure(count + ", and that stands; send only the failed ones again.", true);
    }
    return Json.object(
        "status",
        items.isEmpty() ? "No document matches, so nothing was changed." : count + ".",
        "results",
        results(true));
  }

  private long failures() {
    return outcomes.stream().filter(Written::failed).count();
  }

  private Failure failure(String summary, boolean kept) {
    int first =
        IntStream.range(0, outcomes.size())
            .filter(i -> outcomes.get(i).failed())
            .findFirst()
            .orElseThrow();
    String message =
        "%s Each item's outcome is in results. The first failure, at index %d: %s"
            .formatted(summary, first, outcomes.get(first).reply().path("errorMessage").asText());
    return new Failure(FailureCode.PARTIAL_FAILURE, message)
        .with("succeeded", kept ? items.size() - failures() : 0)
        .with("failed", failures())
        .with("results", results(kept));
  }

  private List<ObjectNode> results(boolean kept) {
    return IntStream.range(0, outcomes.size()).mapToObj(i -> result(i, kept)).toList();
  }

  private ObjectNode result(int index, boolean kept) {
    Written outcome = outcomes.get(index);
    if (!outcome.failed() && kept) {
      return outcome.metadata();
    }
    ObjectNode result =
        Json.objectWithoutNulls("index", index, "_key", items.get(index).path("_key"));
    return outcome.failed()
        ? result
            .put("error", Texts.abbreviate(outcome.reply().path("errorMessage").asText(), 500))
            .put("error_code", outcome.errorNumber())
        : result.put("rolled_back", true);
  }
}
