package io.arangomcp.tools.files;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** One row of a file, with the line that it starts on. */
sealed interface Row {
  long line();

  record Read(long line, ObjectNode document) implements Row {}

  record Rejected(long line, String reason) implements Row {}
}
