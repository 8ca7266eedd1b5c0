package io.arangomcp.gate;

/**
 * The most that a tool does. A tool of class read is handed a database that refuses every write.
 */
public enum Operation {
  READ,
  WRITE,
  ADMIN
}
