package io.arangomcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Person;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks as protocol 2026-07-28 does: the question is the result, and the request is repeated. */
final class RoundTrip implements Person {
  private static final String KEY = "approval";

  private final JsonNode params;
  private @Nullable Question asked;

  RoundTrip(JsonNode params) {
    this.params = params;
  }

  @Override
  public Optional<Answer> answer() {
    JsonNode result = params.path("inputResponses").path(KEY);
    return result.isObject()
        ? Optional.of(new Answer(params.path("requestState").asText(), result))
        : Optional.empty();
  }

  @Override
  public boolean ask(Question question) {
    asked = question;
    return false;
  }

  /** The result that stands in for the tool's, if a question was put. */
  Optional<ObjectNode> inputRequired() {
    if (asked == null) {
      return Optional.empty();
    }
    JsonNode form = Json.object("mode", "form").setAll(asked.form());
    JsonNode requests =
        Json.object(KEY, Json.object("method", "elicitation/create", "params", form));
    return Optional.of(
        Json.object(
            "resultType", "input_required", "inputRequests", requests, "requestState", asked.id()));
  }
}
