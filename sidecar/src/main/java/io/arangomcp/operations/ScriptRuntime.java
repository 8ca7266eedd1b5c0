package io.arangomcp.operations;

/** Where a reviewed script runs. {@code meta.runtime} has the lower-case name. */
public enum ScriptRuntime {
  FOXX,
  SIDECAR
}
