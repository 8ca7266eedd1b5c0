package io.arangomcp.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.gate.Gate;
import io.arangomcp.gate.Outcome;
import io.arangomcp.gate.tool.Client;
import io.arangomcp.identity.Caller;

/** The console reaches data as any client does: by calling a tool. */
final class ToolCalls {
  private ToolCalls() {}

  /**
   * @throws Failure if the gate refuses or the tool fails
   */
  static Outcome.Success success(
      Gate gate, Caller caller, Client client, String tool, ObjectNode arguments) {
    return switch (gate.call(caller, client, tool, arguments)) {
      case Outcome.Success success -> success;
      case Outcome.Failed failed -> throw failed.failure();
      case Outcome.Unavailable unavailable -> throw Failure.ofTool(unavailable.message());
    };
  }
}
