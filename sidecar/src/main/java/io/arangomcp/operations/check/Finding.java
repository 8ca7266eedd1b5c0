package io.arangomcp.operations.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;

/** One reason why a script may not run. Lines and columns count from 1. */
public record Finding(int line, int column, Rule rule, String message, String remedy) {
  public ObjectNode toJson() {
    return Json.object(
        "line",
        line,
        "column",
        column,
        "rule",
        rule.wireName(),
        "message",
        message,
        "remedy",
        remedy);
  }

  /** As a compiler would print it after the file's name and a colon. */
  @Override
  public String toString() {
    return "%d:%d: %s %s [%s]".formatted(line, column, message, remedy, rule.wireName());
  }
}
