package io.arangomcp.console;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Optional;

/**
 * A call that waits for an operator, or has been answered and not yet repeated.
 *
 * @param id the same for every request of one actor, tool and arguments
 * @param nonce tells this request from an earlier or later one with that id
 * @param content what the operator is shown, and the preview's binding
 */
record Approval(
    String id,
    String nonce,
    String actor,
    Instant askedAt,
    Instant expiresAt,
    JsonNode content,
    Optional<Decision> decision) {

  record Decision(boolean approved, String operator, String note, Instant at) {}

  String tool() {
    return content.path("tool").asText();
  }

  Optional<String> database() {
    return Optional.ofNullable(content.path("database").textValue());
  }

  boolean isWaiting() {
    return decision.isEmpty();
  }

  String path() {
    return Routes.request(id);
  }
}
