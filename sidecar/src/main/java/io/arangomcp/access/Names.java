package io.arangomcp.access;

import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;

/** Names and keys as callers give them. Whether one is legal is ArangoDB's to say. */
public final class Names {
  private Names() {}

  /**
   * No legal name has a slash, and some ArangoDB routes would read an encoded one as a separator.
   */
  public static String checked(String kind, String name) {
    if (name.isEmpty() || name.contains("/")) {
      throw Failure.ofTool(
          "%s is not a %s name: a name is not empty and has no slash."
              .formatted(Json.quote(name), kind));
    }
    return name;
  }

  /**
   * System collections hold the server's users, code and services' secrets, and a numeric id could
   * stand for one.
   */
  public static String userCollection(String name) {
    if (name.startsWith("_") || Classification.isNumericId(name)) {
      throw Failure.ofTool(
          Json.quote(name)
              + (name.startsWith("_")
                  ? " is a system collection's name, and this tool does not touch those."
                  : " is a collection's id; use its name."));
    }
    return checked("collection", name);
  }

  /** The key in a bare key, or in an id whose collection is the given one. */
  public static String key(String collection, String keyOrId) {
    int slash = keyOrId.indexOf('/');
    if (slash >= 0 && !keyOrId.substring(0, slash).equals(collection)) {
      throw Failure.ofTool(
          "The id %s is not in collection %s."
              .formatted(Json.quote(keyOrId), Json.quote(collection)));
    }
    // ArangoDB would read what is left as an id in turn, and ignore its collection.
    if (keyOrId.indexOf('/', slash + 1) >= 0) {
      throw Failure.ofTool(
          Json.quote(keyOrId) + " is neither a key nor an id, which is collection/key.");
    }
    return keyOrId.substring(slash + 1);
  }
}
