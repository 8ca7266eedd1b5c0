package io.arangomcp.operations.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import java.util.List;

/** One reason why a script may not run. Lines and columns count from 1. */
public record Finding(int line, int column, Rule rule, String message, String remedy) {
  /** Refuses to run a script that has any. */
  public static void requireNone(List<Finding> findings) {
    if (!findings.isEmpty()) {
      String message =
          "The script was not run. Finding 1 of " + findings.size() + ", at " + findings.getFirst();
      throw new Failure(FailureCode.SCRIPT_POLICY_DENIED, message)
          .with("findings", toJson(findings));
    }
  }

  public static List<ObjectNode> toJson(List<Finding> findings) {
    return findings.stream().map(Finding::fields).toList();
  }

  private ObjectNode fields() {
    return Json.object("line", line, "column", column, "rule", rule.wireName())
        .put("message", message)
        .put("remedy", remedy);
  }

  /** As a compiler would print it after the file's name and a colon. */
  @Override
  public String toString() {
    return "%d:%d: %s %s [%s]".formatted(line, column, message, remedy, rule.wireName());
  }
}
