package io.arangomcp.operations;

import io.arangomcp.common.Texts;

/** The files in {@code foxx-service/operations}. Each is read when it is first needed. */
public enum BuiltIn {
  APPLY_CHANGES,
  MEMORY,
  RETRIEVE,
  DESCRIBE_SCHEMA;

  public Script script() {
    boolean writes = this == APPLY_CHANGES || this == MEMORY;
    return Script.operation(Texts.lowerCase(this).replace('_', '-'), writes);
  }
}
