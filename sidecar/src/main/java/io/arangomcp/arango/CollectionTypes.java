package io.arangomcp.arango;

/** The numbers in a collection's {@code type}. */
public final class CollectionTypes {
  public static final int DOCUMENT = 2;
  public static final int EDGE = 3;

  private CollectionTypes() {}
}
