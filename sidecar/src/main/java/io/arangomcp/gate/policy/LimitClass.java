package io.arangomcp.gate.policy;

import java.time.Duration;

/** The limits that tools of like cost share. */
public enum LimitClass {
  STANDARD(30, 1000, 1_048_576, 16),
  QUERY(30, 1000, 2_097_152, 8),
  BULK(60, 1000, 2_097_152, 4),
  CONTROL(120, 100, 524_288, 2),
  EXTERNAL(30, 100, 1_048_576, 4);

  private final int seconds;
  private final int items;
  private final int responseBytes;
  private final int concurrentPerTool;

  LimitClass(int seconds, int items, int responseBytes, int concurrentPerTool) {
    this.seconds = seconds;
    this.items = items;
    this.responseBytes = responseBytes;
    this.concurrentPerTool = concurrentPerTool;
  }

  public Duration runtime() {
    return Duration.ofSeconds(seconds);
  }

  /** The most rows in a result, and the most items in an array argument. */
  public int items() {
    return items;
  }

  public int responseBytes() {
    return responseBytes;
  }

  public int concurrentPerTool() {
    return concurrentPerTool;
  }
}
