package io.arangomcp.gate.policy;

import io.arangomcp.common.Texts;

/** What one call reaches. */
public enum Reach {
  SERVER,
  CLUSTER,
  DATABASE,
  COLLECTION,
  GRAPH,
  USER,
  SHARED_MEMORY,
  EXTERNAL;

  public String wireName() {
    return Texts.lowerCase(this).replace('_', '-');
  }
}
