package io.arangomcp.telemetry;

/** A service that the sidecar calls. */
public record Dependency(String label, String spanName, String operationAttribute) {
  public static final Dependency ARANGODB =
      new Dependency("arangodb", "arango.database", "db.operation.name");
  public static final Dependency EMBEDDING =
      new Dependency("embedding", "dependency.embedding", "dependency.operation");
}
