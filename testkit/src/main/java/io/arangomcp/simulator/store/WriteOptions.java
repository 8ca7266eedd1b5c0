package io.arangomcp.simulator.store;

import org.jspecify.annotations.Nullable;

/**
 * How a document is written. {@code overwriteMode} is conflict, ignore, update or replace, and only
 * an insert reads it. With a {@code versionAttribute}, a write that does not raise it has no
 * effect.
 */
public record WriteOptions(
    boolean keepNull,
    boolean mergeObjects,
    String overwriteMode,
    @Nullable String versionAttribute,
    boolean skipValidation) {
  public static final WriteOptions DEFAULT = new WriteOptions(true, true, "conflict", null);

  /** A write that the collection's schema checks. */
  public WriteOptions(
      boolean keepNull,
      boolean mergeObjects,
      String overwriteMode,
      @Nullable String versionAttribute) {
    this(keepNull, mergeObjects, overwriteMode, versionAttribute, false);
  }
}
