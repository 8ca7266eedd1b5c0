package io.arangomcp.gate.policy;

/**
 * The most that a tool does. A tool of class read is handed a database that refuses every write.
 */
public enum Effect {
  READ,
  WRITE,
  ADMIN
}
