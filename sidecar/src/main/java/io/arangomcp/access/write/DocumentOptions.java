package io.arangomcp.access.write;

import java.util.Map;

/**
 * How documents are written. A {@code _rev} in a document is always a condition of its write.
 *
 * @param keepNull if false, an update removes the fields that it sets to null
 * @param overwriteMode what an insert does about an existing key: conflict, ignore, update or
 *     replace
 * @param others further parameters of the request, such as {@code versionAttribute}
 */
public record DocumentOptions(
    boolean keepNull,
    boolean mergeObjects,
    String overwriteMode,
    boolean returnNew,
    boolean returnOld,
    Map<String, String> others) {
  public static final DocumentOptions DEFAULT =
      new DocumentOptions(true, true, "conflict", false, false, Map.of());

  public DocumentOptions merging(boolean newKeepNull, boolean newMergeObjects) {
    return new DocumentOptions(
        newKeepNull, newMergeObjects, overwriteMode, returnNew, returnOld, others);
  }

  public DocumentOptions overwriting(String mode) {
    return new DocumentOptions(keepNull, mergeObjects, mode, returnNew, returnOld, others);
  }

  public DocumentOptions returning(boolean newDocument, boolean oldDocument) {
    return new DocumentOptions(
        keepNull, mergeObjects, overwriteMode, newDocument, oldDocument, others);
  }
}
