package io.arangomcp.gate;

import io.arangomcp.common.Texts;

/** What one call reaches. */
public enum Scope {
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
