package io.arangomcp.access.rules;

import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The name of a collection that one caller may use. Only {@link Rights#collection} makes one, so it
 * is never a system collection's, an id, or a name that the rules hide. The collection need not
 * exist.
 */
public final class CollectionName implements CharSequence {
  private final String text;

  CollectionName(String text) {
    this.text = text;
  }

  /**
   * System collections hold the server's users, code and services' secrets, and ArangoDB takes a
   * number for a collection's id, which could stand for any.
   */
  public static Optional<String> whyReserved(String name) {
    if (name.startsWith("_")) {
      return Optional.of(Json.quote(name) + " is a system collection");
    }
    return name.matches("[0-9]+")
        ? Optional.of(Json.quote(name) + " is a collection's id; use its name")
        : Optional.empty();
  }

  /** The names without those that a coordinator adds for the parts of a smart edge collection. */
  public static List<String> withoutShadows(Collection<String> names) {
    return names.stream().filter(name -> !isShadow(name, names)).toList();
  }

  private static boolean isShadow(String name, Collection<String> names) {
    return Stream.of("_local_", "_from_", "_to_")
        .anyMatch(part -> name.startsWith(part) && names.contains(name.substring(part.length())));
  }

  /** The key in a bare key, or in an id of this collection. */
  public String key(String keyOrId) {
    int slash = keyOrId.indexOf('/');
    if (slash >= 0 && !keyOrId.substring(0, slash).equals(text)) {
      throw Failure.ofTool(
          "The id %s is not in collection %s.".formatted(Json.quote(keyOrId), Json.quote(text)));
    }
    // ArangoDB would read what is left as an id in turn, and ignore its collection.
    if (keyOrId.indexOf('/', slash + 1) >= 0) {
      throw Failure.ofTool(
          Json.quote(keyOrId) + " is neither a key nor an id, which is collection/key.");
    }
    return keyOrId.substring(slash + 1);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public char charAt(int index) {
    return text.charAt(index);
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.subSequence(start, end);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CollectionName name && text.equals(name.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
