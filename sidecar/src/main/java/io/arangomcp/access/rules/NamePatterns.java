package io.arangomcp.access.rules;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Locale;

/**
 * Names in rules, where {@code *} stands for any run of characters and nothing else is special.
 *
 * <p>A slip in a name must never open anything. So a rule that takes away also covers the names
 * that differ from it only in letter case or Unicode form, and an allow list admits none of those.
 */
final class NamePatterns {
  private NamePatterns() {}

  static boolean anyAdmits(Collection<String> patterns, String name) {
    return patterns.stream().anyMatch(pattern -> matches(pattern, name));
  }

  static boolean anyRestricts(Collection<String> patterns, String name) {
    return patterns.stream().anyMatch(pattern -> restricts(pattern, name));
  }

  /** The name as it stands is tried too, since folding can join two characters across a star. */
  static boolean restricts(String pattern, String name) {
    return matches(pattern, name) || matches(folded(pattern), folded(name));
  }

  /** Going by way of lower case makes one letter of ẞ and ß, and of σ and ς. */
  private static String folded(String name) {
    String plain = Normalizer.normalize(name, Normalizer.Form.NFKC);
    return Normalizer.normalize(
        plain.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT), Normalizer.Form.NFKC);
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
