package io.arangomcp.access.rules;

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
}
