package io.arangomcp.common;

/** The name and version of this program. */
public final class Product {
  public static final String NAME = "arangodb-mcp";
  public static final String VERSION = Texts.resource("/version.txt").strip();

  private Product() {}
}
