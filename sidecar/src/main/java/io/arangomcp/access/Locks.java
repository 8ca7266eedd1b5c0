package io.arangomcp.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The collections that a transaction declares. */
public record Locks(Set<String> read, Set<String> write, Set<String> exclusive) {
  public static Locks writing(String... collections) {
    return writing(List.of(collections));
  }

  public static Locks writing(Collection<String> collections) {
    return of(List.of(), collections, List.of());
  }

  public static Locks of(
      Collection<String> read, Collection<String> write, Collection<String> exclusive) {
    return new Locks(checked(read), checked(write), checked(exclusive));
  }

  private static Set<String> checked(Collection<String> names) {
    names.forEach(name -> Names.checked("collection", name));
    return Collections.unmodifiableSet(new LinkedHashSet<>(names));
  }

  /** The {@code collections} of a transaction request. */
  public ObjectNode toJson() {
    return Json.object("read", read, "write", write, "exclusive", exclusive);
  }
}
