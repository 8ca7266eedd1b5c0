package io.arangomcp.identity;

import java.util.Set;

/** How far an OAuth token lets its holder go. No scope implies another, and names match exactly. */
public record Grant(Set<String> scopes, Set<String> databases) {
  public Grant {
    scopes = Set.copyOf(scopes);
    databases = Set.copyOf(databases);
  }
}
