package io.arangomcp.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;

/** How a call ended. */
public sealed interface Outcome {
  /**
   * @param json the data, already written out
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  record Success(JsonNode data, byte[] json, ObjectNode meta) implements Outcome {}

  /**
   * @param wrapped whether the error's details stand under {@code result}
   */
  record Failed(Failure failure, boolean wrapped, ObjectNode meta) implements Outcome {}

  /** The caller has no such tool. */
  record Unavailable(String message) implements Outcome {}
}
