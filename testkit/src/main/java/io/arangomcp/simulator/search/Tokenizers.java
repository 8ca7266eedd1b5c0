package io.arangomcp.simulator.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.ibm.icu.text.BreakIterator;
import com.ibm.icu.text.Collator;
import com.ibm.icu.util.ULocale;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.Aql;
import io.arangomcp.simulator.aql.QueryData;
import io.arangomcp.simulator.aql.value.Values;
import io.arangomcp.simulator.search.Analyzer.Token;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tartarus.snowball.SnowballStemmer;
import org.tartarus.snowball.ext.*;

/** What each type of analyzer does, on ICU's word breaks and Lucene's Snowball stemmers. */
final class Tokenizers {
  private static final Map<String, Supplier<SnowballStemmer>> STEMMERS =
      Map.ofEntries(
          Map.entry("de", GermanStemmer::new),
          Map.entry("en", EnglishStemmer::new),
          Map.entry("es", SpanishStemmer::new),
          Map.entry("fi", FinnishStemmer::new),
          Map.entry("fr", FrenchStemmer::new),
          Map.entry("it", ItalianStemmer::new),
          Map.entry("nl", DutchStemmer::new),
          Map.entry("no", NorwegianStemmer::new),
          Map.entry("pt", PortugueseStemmer::new),
          Map.entry("ru", RussianStemmer::new),
          Map.entry("sv", SwedishStemmer::new));

  private final JsonNode properties;
  private final ULocale locale;
  private final QueryData data;

  private Tokenizers(JsonNode properties, QueryData data) {
    this.properties = properties;
    this.locale = new ULocale(properties.path("locale").asText());
    this.data = data;
  }

  static Function<String, List<Token>> of(JsonNode definition, QueryData data) {
    Tokenizers with = new Tokenizers(definition.path("properties"), data);
    String type = definition.path("type").asText();
    return switch (type) {
      case "identity" -> whole(UnaryOperator.identity());
      case "norm" -> whole(with::normalize);
      case "stem" -> whole(with::stem);
      case "collation" ->
          whole(
              text ->
                  HexFormat.of()
                      .formatHex(
                          Collator.getInstance(with.locale).getCollationKey(text).toByteArray()));
      case "stopwords" -> text -> numbered(with.isStopword(text) ? List.of() : List.of(text), text);
      case "delimiter" -> with::delimit;
      case "multi_delimiter" -> with::delimitByAny;
      case "ngram" -> with::ngrams;
      case "text" -> with::text;
      case "segmentation" -> with::segments;
      case "pipeline" -> with::pipeline;
      case "aql" -> with::query;
      default -> throw SimulatedError.notImplemented("analyzers of type " + type);
    };
  }

  private static Function<String, List<Token>> whole(UnaryOperator<String> change) {
    return text -> numbered(List.of(change.apply(text)), text);
  }

  private static List<Token> numbered(List<String> terms, String text) {
    return IntStream.range(0, terms.size())
        .mapToObj(i -> new Token(terms.get(i), i, 0, text.length()))
        .toList();
  }

  private String normalize(String text) {
    String cased =
        switch (properties.path("case").asText()) {
          case "lower" -> text.toLowerCase(locale.toLocale());
          case "upper" -> text.toUpperCase(locale.toLocale());
          default -> text;
        };
    String plain =
        properties.path("accent").asBoolean(true)
            ? cased
            : Normalizer.normalize(cased, Normalizer.Form.NFD).replaceAll("\\p{Mn}", "");
    return Normalizer.normalize(plain, Normalizer.Form.NFC);
  }

  private String stem(String word) {
    Supplier<SnowballStemmer> language = STEMMERS.get(locale.getLanguage());
    if (language == null) {
      throw SimulatedError.notImplemented("stemming for the locale " + locale);
    }
    SnowballStemmer stemmer = language.get();
    stemmer.setCurrent(word);
    stemmer.stem();
    return stemmer.getCurrent();
  }

  private boolean isStopword(String word) {
    String listed =
        properties.path("hex").asBoolean() ? HexFormat.of().formatHex(word.getBytes(UTF_8)) : word;
    return properties
        .path("stopwords")
        .valueStream()
        .anyMatch(stopword -> stopword.asText().equals(listed));
  }

  /** Splits as CSV does: a delimiter between double quotes is kept. */
  private List<Token> delimit(String text) {
    String delimiter = Pattern.quote(properties.path("delimiter").asText());
    return numbered(
        Stream.of(text.split(delimiter + "(?=[^\"]*+(?:\"[^\"]*+\"[^\"]*+)*+$)", -1))
            .map(
                field ->
                    field.matches("(?s)\".*\"")
                        ? field.substring(1, field.length() - 1).replace("\"\"", "\"")
                        : field)
            .toList(),
        text);
  }

  private List<Token> delimitByAny(String text) {
    String any =
        properties
            .path("delimiters")
            .valueStream()
            .map(delimiter -> Pattern.quote(delimiter.asText()))
            .collect(Collectors.joining("|"));
    return numbered(
        Stream.of(text.split(any, -1)).filter(field -> !field.isEmpty()).toList(), text);
  }

  private List<Token> ngrams(String text) {
    int[] points = text.codePoints().toArray();
    if (properties.path("streamType").asText().equals("binary")
        && text.chars().anyMatch(point -> point > 127)) {
      throw SimulatedError.notImplemented("binary n-grams of text beyond ASCII");
    }
    String startMarker = properties.path("startMarker").asText();
    String endMarker = properties.path("endMarker").asText();
    List<Token> tokens = new ArrayList<>();
    for (int start = 0; start < points.length; start++) {
      for (int end = start + 1; end <= points.length; end++) {
        boolean original =
            end - start == points.length && properties.path("preserveOriginal").asBoolean();
        if (original
            || (end - start >= properties.path("min").asInt()
                && end - start <= properties.path("max").asInt())) {
          String gram = new String(points, start, end - start);
          Set<String> marked = new LinkedHashSet<>();
          if (start == 0 && !startMarker.isEmpty()) {
            marked.add(startMarker + gram);
          }
          if (end == points.length && !endMarker.isEmpty()) {
            marked.add(gram + endMarker);
          }
          for (String term : marked.isEmpty() ? Set.of(gram) : marked) {
            tokens.add(
                new Token(
                    term,
                    start,
                    text.offsetByCodePoints(0, start),
                    text.offsetByCodePoints(0, end)));
          }
        }
      }
    }
    return tokens;
  }

  private List<Token> words(String text, Predicate<String> wanted) {
    BreakIterator breaks = BreakIterator.getWordInstance(locale);
    breaks.setText(text);
    List<Token> words = new ArrayList<>();
    for (int start = breaks.first(), end = breaks.next();
        end != BreakIterator.DONE;
        start = end, end = breaks.next()) {
      String word = normalize(text.substring(start, end));
      if (wanted.test(word)) {
        words.add(new Token(word, words.size(), start, end));
      }
    }
    return words;
  }

  private static boolean isWord(String text) {
    return text.codePoints().anyMatch(Character::isLetterOrDigit);
  }

  private List<Token> text(String text) {
    List<Token> tokens = new ArrayList<>();
    for (Token word : words(text, candidate -> isWord(candidate) && !isStopword(candidate))) {
      String stem = properties.path("stemming").asBoolean() ? stem(word.term()) : word.term();
      edgeNgrams(stem)
          .forEach(term -> tokens.add(new Token(term, word.position(), word.start(), word.end())));
    }
    return tokens;
  }

  private List<String> edgeNgrams(String word) {
    JsonNode edge = properties.path("edgeNgram");
    if (edge.isEmpty()) {
      return List.of(word);
    }
    int length = word.codePointCount(0, word.length());
    return IntStream.rangeClosed(1, length)
        .filter(
            size ->
                (size >= edge.path("min").asInt(1) && size <= edge.path("max").asInt(length))
                    || (size == length && edge.path("preserveOriginal").asBoolean()))
        .mapToObj(size -> word.substring(0, word.offsetByCodePoints(0, size)))
        .toList();
  }

  /**
   * Unicode's plain word rules: ICU's dictionary for ideographs and its rule for "@" are undone.
   */
  private List<Token> segments(String text) {
    Predicate<String> wanted =
        switch (properties.path("break").asText()) {
          case "all" -> _ -> true;
          case "graphic" -> segment -> !segment.matches("[\\p{Z}\\t]+");
          default -> Tokenizers::isWord;
        };
    Pattern standsAlone = Pattern.compile("(?<=[@\\p{IsIdeographic}])|(?=[@\\p{IsIdeographic}])");
    return numbered(
        words(text, _ -> true).stream()
            .flatMap(word -> standsAlone.splitAsStream(word.term()))
            .filter(wanted)
            .toList(),
        text);
  }

  private List<Token> pipeline(String text) {
    List<Token> tokens = numbered(List.of(text), text);
    for (JsonNode stage : properties.path("pipeline")) {
      Function<String, List<Token>> tokenizer = of(stage, data);
      List<Token> next = new ArrayList<>();
      for (Token outer : tokens) {
        int base = next.isEmpty() ? 0 : next.getLast().position() + 1;
        tokenizer
            .apply(outer.term())
            .forEach(
                inner ->
                    next.add(
                        new Token(
                            inner.term(), base + inner.position(), outer.start(), outer.end())));
      }
      tokens = next;
    }
    return tokens;
  }

  private List<Token> query(String text) {
    List<Token> tokens = new ArrayList<>();
    Aql.compute(properties.path("queryString").asText(), Values.object().put("param", text), data)
        .forEach(
            row -> {
              if (!row.isNull() || properties.path("keepNull").asBoolean()) {
                tokens.add(
                    new Token(
                        Values.text(row),
                        properties.path("collapsePositions").asBoolean() ? 0 : tokens.size(),
                        0,
                        text.length()));
              }
            });
    return tokens;
  }
}
