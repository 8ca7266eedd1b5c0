package io.arangomcp.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.channel.DocumentView;
import io.arangomcp.common.Failure;

/** How a call ended. */
public sealed interface Outcome {
  record Success(DocumentView.Shown shown, ObjectNode meta) implements Outcome {
    public JsonNode data() {
      return shown.data();
    }
  }

  /**
   * @param wrapped whether the error's details stand under {@code result}
   */
  record Failed(Failure failure, boolean wrapped, ObjectNode meta) implements Outcome {}

  /** The caller has no such tool. */
  record Unavailable(String message) implements Outcome {}
}
