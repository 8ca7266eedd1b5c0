package io.arangomcp.operations.worker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;

/** Reads what {@code foxx-service/runner.js} answers, whichever runtime it ran in. */
public final class RunnerAnswer {
  private static final int MAX_MESSAGE_LENGTH = 2000;

  private RunnerAnswer() {}

  /**
   * @throws Failure with ArangoDB's number for what the script threw, and the error's {@code
   *     details}
   */
  public static JsonNode result(JsonNode answer) {
    JsonNode error = answer.path("error");
    if (!error.isObject()) {
      return Json.of(answer.path("result"));
    }
    String message = Texts.abbreviate(error.path("errorMessage").asText(), MAX_MESSAGE_LENGTH);
    Failure failure = Failure.ofArango(error.path("errorNum").asInt(), 0, message);
    if (error.path("details") instanceof ObjectNode details
        && Json.bytes(details).length <= MAX_MESSAGE_LENGTH) {
      failure.details().setAll(details);
    }
    throw failure;
  }
}
