package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Json;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A document before and after a write; null where there was or is none. */
public record Change(@Nullable ObjectNode before, @Nullable ObjectNode after) {
  /** The document that the write leaves behind, or else the one that it removed or left alone. */
  public ObjectNode document() {
    return Objects.requireNonNull(after == null ? before : after);
  }

  /**
   * {@code _id}, {@code _key} and {@code _rev}, and {@code _oldRev} if a document was overwritten.
   */
  public ObjectNode header() {
    ObjectNode header = Json.copyPresent(document(), Json.object(), "_id _key _rev");
    return before == null || after == null ? header : header.set("_oldRev", before.path("_rev"));
  }
}
