package io.arangomcp.gate.approval;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.aql.Classification;
import io.arangomcp.common.Json;
import java.util.Optional;

/**
 * Why a call needs a person's confirmation.
 *
 * @param reason completes "it needs a person's confirmation, because ..."
 * @param details fields for the refusal
 * @param undoneByAbort whether an abort takes all of it back, so that in a transaction the commit's
 *     confirmation covers it
 */
public record Concern(String reason, ObjectNode details, boolean undoneByAbort) {
  /** A loss of documents. */
  public static Concern ofData(String reason) {
    return new Concern(reason, Json.object(), true);
  }

  /** Something that no transaction can take back. */
  public static Concern lasting(String reason) {
    return new Concern(reason, Json.object(), false);
  }

  /** What stands against running this AQL unconfirmed, if anything. */
  public static Optional<Concern> ofQuery(Classification query) {
    String reason = String.join(" and ", query.reasons());
    return query.kind() == Classification.Kind.READ
        ? Optional.empty()
        : Optional.of(new Concern(reason, query.details(), !query.runsUnseenCode()));
  }
}
