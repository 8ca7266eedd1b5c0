package io.arangomcp.gate;

/** How much harm a mistaken call could do. */
public enum Risk {
  LOW,
  MEDIUM,
  HIGH,
  CRITICAL
}
