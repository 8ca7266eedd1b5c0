package io.arangomcp.access.rules;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rules file, or its part for one actor or database. Each section can only take away.
 *
 * @param databases sections by name pattern
 * @param actors sections by name pattern
 */
record Section(
    boolean enabled,
    Set<Right> allow,
    List<String> allowedActors,
    @Nullable String profile,
    List<String> hiddenDatabases,
    List<String> hiddenCollections,
    Map<String, Section> databases,
    Map<String, Section> actors) {
  static final Set<Right> ALL_RIGHTS = Set.copyOf(EnumSet.allOf(Right.class));
  static final List<String> ANYONE = List.of("*");
  static final Section OPEN =
      new Section(true, ALL_RIGHTS, ANYONE, null, List.of(), List.of(), Map.of(), Map.of());

  Set<Right> rightsOf(String actor) {
    if (!enabled || !NamePatterns.anyMatches(allowedActors, actor)) {
      return Set.of();
    }
    if ("readonly".equals(profile)) {
      return allow.contains(Right.READ) ? Set.of(Right.READ) : Set.of();
    }
    return allow;
  }

  /** Whether it takes anything from the actor, in any database. */
  boolean narrows(String actor) {
    return !rightsOf(actor).equals(ALL_RIGHTS)
        || !hiddenDatabases.isEmpty()
        || !hiddenCollections.isEmpty()
        || databases.values().stream().anyMatch(database -> database.narrows(actor));
  }

  static List<Section> matching(Map<String, Section> sections, String name) {
    return sections.entrySet().stream()
        .filter(section -> NamePatterns.matches(section.getKey(), name))
        .map(Map.Entry::getValue)
        .toList();
  }
}
