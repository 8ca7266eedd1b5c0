package io.arangomcp.gate.policy;

/** How much harm a mistaken call could do. */
public enum Risk {
  LOW,
  MEDIUM,
  HIGH,
  CRITICAL
}
