package io.arangomcp.tools.search;

import java.util.Arrays;

/** How a vector index measures nearness. */
public enum Metric {
  COSINE("cosine", "APPROX_NEAR_COSINE"),
  L2("l2", "APPROX_NEAR_L2"),
  INNER_PRODUCT("innerProduct", "APPROX_NEAR_INNER_PRODUCT");

  private final String wireName;
  final String indexFunction;

  Metric(String wireName, String indexFunction) {
    this.wireName = wireName;
    this.indexFunction = indexFunction;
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
