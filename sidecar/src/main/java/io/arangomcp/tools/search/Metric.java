package io.arangomcp.tools.search;

import java.util.Arrays;

/** How a vector index measures nearness. */
public enum Metric {
  COSINE("cosine"),
  L2("l2"),
  INNER_PRODUCT("innerProduct");

  private final String wireName;

  Metric(String wireName) {
    this.wireName = wireName;
  }

  public static Metric named(String wireName) {
    return Arrays.stream(values())
        .filter(metric -> metric.wireName.equals(wireName))
        .findFirst()
        .orElseThrow();
  }

  /** As ArangoDB and callers spell it. */
  public String wireName() {
    return wireName;
  }

  /** Whether a smaller measure is nearer. */
  public boolean isDistance() {
    return this == L2;
  }
}
