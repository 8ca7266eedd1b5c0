package io.arangomcp.simulator.search;

import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Splits text into the terms that are indexed and searched. */
public record Analyzer(String name, Set<String> features, Function<String, List<Token>> tokenizer) {
  /** A term, its place among the words, and the characters that it came from. */
  public record Token(String term, int position, int start, int end) {}

  public List<String> terms(String text) {
    return tokenizer.apply(text).stream().map(Token::term).toList();
  }
}
