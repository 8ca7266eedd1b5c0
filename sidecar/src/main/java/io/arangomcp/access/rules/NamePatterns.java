package io.arangomcp.access.rules;

import java.util.Collection;

/** Names in rules, where {@code *} stands for any run of characters and nothing else is special. */
final class NamePatterns {
  private NamePatterns() {}

  static boolean anyMatches(Collection<String> patterns, String name) {
    return patterns.contains("*") || patterns.stream().anyMatch(pattern -> matches(pattern, name));
  }

  /** It never backtracks, so a caller's long name costs no more than reading it. */
  static boolean matches(String pattern, String name) {
    String[] parts = pattern.split("\\*", -1);
    if (parts.length == 1) {
      return pattern.equals(name);
    }
    if (!name.startsWith(parts[0])) {
      return false;
    }
    int from = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      int found = name.indexOf(parts[i], from);
      if (found < 0) {
        return false;
      }
      from = found + parts[i].length();
    }
    return name.substring(from).endsWith(parts[parts.length - 1]);
  }
}
