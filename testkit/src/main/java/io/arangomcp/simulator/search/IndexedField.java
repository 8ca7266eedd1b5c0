package io.arangomcp.simulator.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.search.Analyzer.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One attribute of every document of a View, as one analyzer indexes it. */
final class IndexedField {
  private final List<String> path;
  private final Analyzer analyzer;
  private final Map<Integer, List<Token>> tokens = new TreeMap<>();
  private final Map<Integer, List<JsonNode>> values = new TreeMap<>();
  private final Set<Integer> tracked = new HashSet<>();
  private final Map<String, Integer> documentsByTerm = new HashMap<>();
  private long tokenCount;

  IndexedField(List<String> path, Analyzer analyzer) {
    this.path = path;
    this.analyzer = analyzer;
  }

  /** Strings are indexed only if the field lists this analyzer; other values under any. */
  void add(int document, JsonNode content, boolean analyzed, boolean tracksPresence) {
    List<JsonNode> found = leaves(content, path).toList();
    values.put(document, found);
    if (tracksPresence) {
      tracked.add(document);
    }
    List<Token> all = new ArrayList<>();
    found.stream()
        .filter(value -> analyzed && value.isTextual())
        .forEach(
            text -> {
              int base = all.isEmpty() ? 0 : all.getLast().position() + 1;
              analyzer
                  .tokenizer()
                  .apply(text.asText())
                  .forEach(
                      token ->
                          all.add(
                              new Token(
                                  token.term(),
                                  base + token.position(),
                                  byteOffset(text.asText(), token.start()),
                                  byteOffset(text.asText(), token.end()))));
            });
    if (!all.isEmpty()) {
      tokens.put(document, all);
      tokenCount += all.size();
      all.stream()
          .map(Token::term)
          .distinct()
          .forEach(term -> documentsByTerm.merge(term, 1, Integer::sum));
    }
  }

  List<String> path() {
    return path;
  }

  Analyzer analyzer() {
    return analyzer;
  }

  int documentCount() {
    return tokens.size();
  }

  int documentsWith(String term) {
    return documentsByTerm.getOrDefault(term, 0);
  }

  double averageLength() {
    return (double) tokenCount / tokens.size();
  }

  /** The documents with a term that passes the test. Each such term scores on its own. */
  Matches terms(Predicate<String> wanted) {
    return match(
        all ->
            all.stream()
                .filter(token -> wanted.test(token.term()))
                .collect(
                    Collectors.groupingBy(Token::term, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(term -> new Hit(this, List.of(term.getKey()), term.getValue(), all.size(), 1))
                .toList());
  }

  /** The documents in whose tokens the search finds something. */
  Matches match(Function<List<Token>, List<Hit>> search) {
    Map<Integer, List<Hit>> hits = new TreeMap<>();
    tokens.forEach((document, all) -> hits.put(document, search.apply(all)));
    hits.values().removeIf(List::isEmpty);
    return new Matches(hits);
  }

  Matches values(Predicate<JsonNode> wanted) {
    return Matches.of(holding(wanted));
  }

  Matches present(Predicate<JsonNode> wanted, boolean analyzed) {
    return Matches.of(
        holding(wanted)
            .filter(
                document ->
                    tracked.contains(document) && (!analyzed || tokens.containsKey(document))));
  }

  private Stream<Integer> holding(Predicate<JsonNode> wanted) {
    return values.entrySet().stream()
        .filter(entry -> entry.getValue().stream().anyMatch(wanted))
        .map(Map.Entry::getKey);
  }

  private static int byteOffset(String text, int index) {
    return text.substring(0, index).getBytes(UTF_8).length;
  }

  private static Stream<JsonNode> leaves(JsonNode value, List<String> path) {
    if (value.isArray()) {
      return value.valueStream().flatMap(element -> leaves(element, path));
    }
    if (value.isMissingNode()) {
      return Stream.empty();
    }
    return path.isEmpty()
        ? Stream.of(value)
        : leaves(value.path(path.getFirst()), path.subList(1, path.size()));
  }
}
