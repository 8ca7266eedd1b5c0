package io.arangomcp.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A coordinator that gets no answer from a shard still answers 2xx, and lists the shard's documents
 * as errors. They may have been written all the same.
 */
final class SilentShards {
  private SilentShards() {}

  /** In a transaction the failure leads to an abort, which settles the doubt. */
  static void requireNone(List<Written> outcomes, boolean inTransaction, Changes changes) {
    long unknown = outcomes.stream().filter(SilentShards::isUnknown).count();
    if (unknown == 0) {
      return;
    }
    String cause =
        "A shard gave no answer for %d of %d documents.".formatted(unknown, outcomes.size());
    if (inTransaction) {
      throw new Failure(FailureCode.DATABASE_UNREACHABLE, cause);
    }
    changes.cannotBeUndone("it is unknown whether some of its documents were written");
    throw new Failure(
            FailureCode.WRITE_OUTCOME_UNKNOWN,
            cause
                + " It is unknown whether they were written, and they were not sent again. They are marked in results; read them to check before you repeat the call.")
        .with(
            "results",
            IntStream.range(0, outcomes.size())
                .mapToObj(index -> result(index, outcomes.get(index)))
                .toList());
  }

  private static boolean isUnknown(Written outcome) {
    return ErrorNumbers.isAnswerLostInCluster(outcome.errorNumber());
  }

  private static ObjectNode result(int index, Written outcome) {
    if (isUnknown(outcome)) {
      return Json.object("index", index, "outcome_unknown", true);
    }
    return outcome.failed()
        ? Json.object("index", index, "error_code", outcome.errorNumber())
        : outcome.metadata();
  }
}
