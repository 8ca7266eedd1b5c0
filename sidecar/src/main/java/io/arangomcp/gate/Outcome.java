package io.arangomcp.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.WrittenJson;

/** How a call ended. */
public sealed interface Outcome {
  record Success(JsonNode data, WrittenJson json, ObjectNode meta) implements Outcome {}

  /**
   * @param wrapped whether the error's details stand under {@code result}
   */
  record Failed(Failure failure, boolean wrapped, ObjectNode meta) implements Outcome {}

  /** The caller has no such tool. */
  record Unavailable(String message) implements Outcome {}
}
