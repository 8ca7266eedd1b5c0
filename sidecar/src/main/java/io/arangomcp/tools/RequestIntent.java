package io.arangomcp.tools;

import io.arangomcp.common.Texts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a sentence wants done and to what, going by the words in {@code search/intents.txt}. */
final class RequestIntent {
  enum Action {
    ASK,
    CREATE,
    CHANGE,
    DELETE,
    RUN,
    UNDO;

    /** Whether one of the two only reads and the other surely writes. */
    boolean contradicts(Action other) {
      return (this == ASK) != (other == ASK) && this != RUN && other != RUN;
    }
  }

  /** A verb further into a clause is seldom its main one. */
  private static final int LEADING_WORDS = 5;

  private static final Pattern CLAUSE_END = Pattern.compile("[,;:.?!] ");
  private static final Pattern POLITE_OPENING =
      Pattern.compile(
          "(?i)^(how (do|can|would|should) (i|we|you)|how to|(can|could|would|will) you|can (i|we)|is there a way to)\\b");
  private static final Set<String> QUESTION_WORDS = listed("question").collect(Collectors.toSet());
  private static final Set<String> THINGS =
      listed("thing").map(EnglishWords::stem).collect(Collectors.toSet());
  private static final Map<String, Action> VERBS = new HashMap<>();

  static {
    for (Action action : Action.values()) {
      listed(Texts.lowerCase(action)).forEach(verb -> VERBS.put(verb, action));
    }
  }

  private RequestIntent() {}

  /** Verbs are not stemmed, since "saved queries" asks to save nothing. */
  static Optional<Action> actionOf(String sentence) {
    return CLAUSE_END.splitAsStream(sentence.strip()).flatMap(RequestIntent::actions).findFirst();
  }

  private static Stream<Action> actions(String clause) {
    List<String> words = EnglishWords.of(POLITE_OPENING.matcher(clause).replaceFirst(""));
    return !words.isEmpty() && QUESTION_WORDS.contains(words.getFirst())
        ? Stream.of(Action.ASK)
        : words.stream().limit(LEADING_WORDS).filter(VERBS::containsKey).map(VERBS::get);
  }

  /** The stem of the first thing that is named. In "database users" that is the second word. */
  static Optional<String> thingOf(String sentence) {
    return EnglishWords.of(sentence).stream()
        .map(EnglishWords::stem)
        .dropWhile(stem -> !THINGS.contains(stem))
        .takeWhile(THINGS::contains)
        .reduce((_, later) -> later);
  }

  private static Stream<String> listed(String sort) {
    return EnglishWords.lines("intents")
        .filter(line -> line.startsWith(sort + " | "))
        .flatMap(line -> Stream.of(line.split(" ")))
        .skip(2)
        .flatMap(word -> EnglishWords.of(word).stream());
  }
}
