package io.arangomcp.access.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import org.jspecify.annotations.Nullable;

/**
 * What became of one document.
 *
 * @param oldRevision null if it was inserted
 * @param revision null if it was removed
 * @param before the earlier document, if there was one and it is kept
 * @param sameAs an earlier revision that had the content which this one has, if it is an undo
 */
public record DocumentChange(
    String collection,
    String key,
    @Nullable String oldRevision,
    @Nullable String revision,
    @Nullable JsonNode before,
    @Nullable String sameAs) {
  public enum Kind {
    INSERTED,
    UPDATED,
    REMOVED;

    public String label() {
      return Texts.lowerCase(this);
    }
  }

  /** Of the two, one that is no object stands for no document. */
  static DocumentChange between(CollectionName collection, JsonNode before, JsonNode after) {
    return new DocumentChange(
        collection.toString(),
        (after.isObject() ? after : before).path("_key").asText(),
        before.path("_rev").textValue(),
        after.path("_rev").textValue(),
        before.isObject() ? before : null,
        null);
  }

  public String id() {
    return collection + "/" + key;
  }

  public Kind kind() {
    if (oldRevision == null) {
      return Kind.INSERTED;
    }
    return revision == null ? Kind.REMOVED : Kind.UPDATED;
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

  public ObjectNode save() {
    return Json.objectWithoutNulls(
        "collection", collection,
        "key", key,
        "oldRevision", oldRevision,
        "revision", revision,
        "before", before,
        "sameAs", sameAs);
  }

  public static DocumentChange restore(JsonNode saved) {
    return new DocumentChange(
        saved.path("collection").asText(),
        saved.path("key").asText(),
        saved.path("oldRevision").textValue(),
        saved.path("revision").textValue(),
        saved.get("before"),
        saved.path("sameAs").textValue());
  }
}
