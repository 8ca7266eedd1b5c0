package io.arangomcp.telemetry;

/** A service that the sidecar calls. */
public enum Dependency {
  ARANGODB("arangodb", "arango.database", "db.operation.name"),
  EMBEDDING("embedding", "dependency.embedding", "dependency.operation");

  final String label;
  final String spanName;
  final String operationAttribute;

  Dependency(String label, String spanName, String operationAttribute) {
    this.label = label;
    this.spanName = spanName;
    this.operationAttribute = operationAttribute;
  }
}
