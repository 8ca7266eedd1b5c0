package io.arangomcp.simulator.search;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.aql.value.Values;
import io.arangomcp.simulator.search.Analyzer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** PHRASE(): terms that must stand at fixed distances from each other. */
final class Phrase {
  private record Part(int position, Predicate<String> test) {}

  private final IndexedField field;
  private final List<Part> parts = new ArrayList<>();
  private int position;

  Phrase(IndexedField field, JsonNode arguments) {
    this.field = field;
    add(arguments);
  }

  Matches matches() {
    return field.match(
        tokens -> {
          List<List<Token>> found =
              tokens.stream()
                  .filter(first -> !parts.isEmpty() && parts.getFirst().test().test(first.term()))
                  .map(first -> partsFrom(first, tokens))
                  .filter(matched -> matched.size() == parts.size())
                  .toList();
          List<Token> spans =
              found.stream()
                  .map(
                      matched ->
                          new Token(
                              "",
                              matched.getFirst().position(),
                              matched.getFirst().start(),
                              matched.getLast().end()))
                  .toList();
          return found.isEmpty()
              ? List.of()
              : List.of(
                  new Hit(
                      field,
                      found.getFirst().stream().map(Token::term).toList(),
                      spans,
                      tokens.size(),
                      1));
        });
  }

  private List<Token> partsFrom(Token first, List<Token> tokens) {
    int shift = first.position() - parts.getFirst().position();
    return parts.stream()
        .flatMap(
            part ->
                tokens.stream()
                    .filter(
                        token ->
                            token.position() == part.position() + shift
                                && part.test().test(token.term()))
                    .limit(1))
        .toList();
  }

  private void add(JsonNode part) {
    switch (part.getNodeType()) {
      case ARRAY -> part.forEach(this::add);
      case NUMBER -> position += part.asInt();
      case STRING -> field.analyzer().terms(part.asText()).forEach(term -> append(term::equals));
      case OBJECT ->
          part.forEachEntry(
              (kind, arguments) ->
                  append(
                      test(kind, arguments.isArray() ? arguments : Values.array().add(arguments))));
      default ->
          throw ErrorCode.BAD_PARAMETER.withMessage(
              "'PHRASE' AQL function: Unable to parse argument as a phrase part");
    }
  }

  /** A position holds one part, so after a skip of -1 a part replaces the one before it. */
  private void append(Predicate<String> test) {
    parts.removeIf(earlier -> earlier.position() == position);
    parts.add(new Part(position++, test));
  }

  private static Predicate<String> test(String kind, JsonNode arguments) {
    return switch (kind.toUpperCase(Locale.ROOT)) {
      case "TERM", "TERMS" -> Json.strings(arguments)::contains;
      case "STARTS_WITH" -> term -> term.startsWith(arguments.path(0).asText());
      case "WILDCARD" -> TermTests.wildcard(arguments);
      case "IN_RANGE" -> TermTests.inRange(arguments);
      case "LEVENSHTEIN_MATCH" -> TermTests.similar(arguments);
      default ->
          throw ErrorCode.BAD_PARAMETER.withMessage(
              "'PHRASE' AQL function: Unknown '" + kind + "'");
    };
  }
}
