package io.arangomcp.tools;

import io.arangomcp.common.Texts;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** English as {@link Ranking} compares it. */
final class Words {
  private static final Pattern BOUNDARY =
      Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Pattern PLURAL = Pattern.compile("(?<=..[^sui])s$");
  private static final Pattern ENDING = Pattern.compile("(?<=...)(ing|ed|ly)$");
  private static final Pattern DOUBLED = Pattern.compile("([bdgmnprt])\\1$");
  private static final Pattern LAST_VOWEL = Pattern.compile("(?<=...)(ie|e|y|i)$");
  private static final Set<String> EMPTY_WORDS =
      Set.of(
          "a", "an", "and", "are", "as", "at", "be", "by", "can", "do", "does", "for", "from",
          "has", "have", "i", "in", "into", "is", "it", "its", "me", "my", "of", "on", "or", "our",
          "please", "s", "so", "that", "the", "their", "them", "there", "these", "this", "to", "us",
          "want", "we", "with", "you", "your");
  private static final Map<String, Set<String>> SYNONYMS = readSynonyms();

  private Words() {}

  /** The words in order, split at capitals too, without their endings and the emptiest ones. */
  static List<String> stems(String text) {
    return BOUNDARY
        .splitAsStream(text)
        .map(word -> word.toLowerCase(Locale.ROOT))
        .filter(word -> !word.isEmpty() && !EMPTY_WORDS.contains(word))
        .map(Words::stem)
        .toList();
  }

  static Set<String> synonyms(String stem) {
    return SYNONYMS.getOrDefault(stem, Set.of());
  }

  private static String stem(String word) {
    String singular = PLURAL.matcher(word).replaceFirst("");
    String bare = ENDING.matcher(singular).replaceFirst("");
    return LAST_VOWEL.matcher(DOUBLED.matcher(bare).replaceFirst("$1")).replaceFirst("");
  }

  private static Map<String, Set<String>> readSynonyms() {
    Map<String, Set<String>> synonyms = new HashMap<>();
    Texts.resource("/search/synonyms.txt")
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(Words::stems)
        .forEach(
            group ->
                group.forEach(
                    stem ->
                        synonyms.computeIfAbsent(stem, _ -> new LinkedHashSet<>()).addAll(group)));
    return synonyms;
  }
}
