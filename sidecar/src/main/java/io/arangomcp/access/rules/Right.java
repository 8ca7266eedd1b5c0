package io.arangomcp.access.rules;

/** A kind of access that rules allow or withhold. None implies another. */
public enum Right {
  READ("read"),
  INSERT("insert documents"),
  UPDATE("update documents"),
  DELETE("delete documents"),
  SCHEMA("change collections, indexes, graphs, views or analyzers"),
  ADMIN("administer the server");

  /** Completes "the rules do not let you ...". */
  final String doing;

  Right(String doing) {
    this.doing = doing;
  }
}
