package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import org.jspecify.annotations.Nullable;

/**
 * What became of one document.
 *
 * @param oldRevision null if it was inserted
 * @param revision null if it was removed
 * @param before the earlier document, if there was one and it is kept
 * @param sameAs an earlier revision that had the content which this one has, if it is an undo
 */
record DocumentChange(
    String collection,
    String key,
    @Nullable String oldRevision,
    @Nullable String revision,
    @Nullable JsonNode before,
    @Nullable String sameAs) {
  String id() {
    return collection + "/" + key;
  }

  /** {@code inserted}, {@code updated} or {@code removed}. */
  String kind() {
    if (oldRevision == null) {
      return "inserted";
    }
    return revision == null ? "removed" : "updated";
  }

  /** This and a later change of the same document, as one. */
  DocumentChange then(DocumentChange later) {
    return new DocumentChange(collection, key, oldRevision, later.revision, before, later.sameAs);
  }

  DocumentChange withoutContent() {
    return new DocumentChange(collection, key, oldRevision, revision, null, sameAs);
  }

  DocumentChange restoring(@Nullable String earlierRevision) {
    return new DocumentChange(collection, key, oldRevision, revision, before, earlierRevision);
  }

  ObjectNode save() {
    return Json.objectWithoutNulls(
        "collection", collection,
        "key", key,
        "oldRevision", oldRevision,
        "revision", revision,
        "before", before,
        "sameAs", sameAs);
  }

  static DocumentChange restore(JsonNode saved) {
    return new DocumentChange(
        saved.path("collection").asText(),
        saved.path("key").asText(),
        saved.path("oldRevision").textValue(),
        saved.path("revision").textValue(),
        saved.get("before"),
        saved.path("sameAs").textValue());
  }
}
