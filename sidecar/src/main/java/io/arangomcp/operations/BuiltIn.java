package io.arangomcp.operations;

import io.arangomcp.common.Texts;

/** The files in {@code foxx-service/operations}. Each is read when it is first needed. */
public enum BuiltIn {
  APPLY_CHANGES(true),
  MEMORY(true),

  RETRIEVE(false),
  DESCRIBE_SCHEMA(false);

  private final boolean writes;

  BuiltIn(boolean writes) {
    this.writes = writes;
  }

  public Script script() {
    return Script.operation(Texts.lowerCase(this).replace('_', '-'), writes);
  }
}
