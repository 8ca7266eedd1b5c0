package io.arangomcp.access.channel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.common.Json;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The collections that a transaction declares.
 *
 * @param fenced whether its queries may come by further names as they run, so that ArangoDB must
 *     keep it to the caller's collections
 */
public record Locks(
    Set<CollectionName> read,
    Set<CollectionName> write,
    Set<CollectionName> exclusive,
    boolean fenced) {
  public static Locks writing(CollectionName... collections) {
    return of(List.of(), List.of(collections), List.of());
  }

  public static Locks of(
      Collection<CollectionName> read,
      Collection<CollectionName> write,
      Collection<CollectionName> exclusive) {
    return new Locks(
        new LinkedHashSet<>(read),
        new LinkedHashSet<>(write),
        new LinkedHashSet<>(exclusive),
        false);
  }

  public Locks withFence(boolean wanted) {
    return new Locks(read, write, exclusive, wanted);
  }

  public boolean writes(CollectionName collection) {
    return write.contains(collection) || exclusive.contains(collection);
  }

  /** The {@code collections} of a transaction request. */
  public ObjectNode toJson() {
    return Json.object("read", read, "write", write, "exclusive", exclusive);
  }
}
