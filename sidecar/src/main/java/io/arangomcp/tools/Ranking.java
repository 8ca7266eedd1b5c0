package io.arangomcp.tools;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Orders a few hundred described things by their relevance to a request in plain English.
 *
 * <p>It is BM25 over weighted fields, where a synonym counts for less than the word itself, with
 * credit for pairs of words in order and for how much of a name the request covers. A request that
 * is a thing's name puts it first. Ties keep the order given. It knows words, not meaning.
 */
public final class Ranking {
  /**
   * What is known of one thing, from the most telling to the least.
   *
   * @param phrases other ways to ask for it
   */
  public record Description(String name, List<String> phrases, String summary, String details) {
    public static Description of(String name, String summary, String details) {
      return new Description(name, List.of(), summary, details);
    }
  }

  private static final double NAME = 3;
  private static final double PHRASE = 2;
  private static final double SUMMARY = 1;
  private static final double DETAILS = 0.25;
  private static final double SYNONYM = 0.75;
  private static final double SATURATION = 1.2;
  private static final double PAIR = 0.8;
  private static final double COVERAGE = 3;

  /** A description as stems: the name's, each one's weight, and the pairs that stand together. */
  private record Indexed(
      List<List<String>> names, Map<String, Double> weights, Set<List<String>> pairs) {
    static Indexed of(Description description) {
      Indexed indexed = new Indexed(new ArrayList<>(), new HashMap<>(), new LinkedHashSet<>());
      indexed.names.add(indexed.add(description.name(), NAME));
      description.phrases().forEach(phrase -> indexed.names.add(indexed.add(phrase, PHRASE)));
      indexed.add(description.summary(), SUMMARY);
      Words.stems(description.details())
          .forEach(stem -> indexed.weights.merge(stem, DETAILS, Math::max));
      return indexed;
    }

    private List<String> add(String text, double weight) {
      List<String> stems = Words.stems(text);
      stems.forEach(stem -> weights.merge(stem, weight, Math::max));
      pairs.addAll(pairsOf(stems));
      return stems;
    }

    double weightOf(String stem) {
      double weight = weights.getOrDefault(stem, 0.0);
      return weight * (SATURATION + 1) / (weight + SATURATION);
    }
  }

  private static final LoadingCache<Description, Indexed> INDEXED =
      Caffeine.newBuilder().maximumSize(2000).executor(Runnable::run).build(Indexed::of);

  private final List<Indexed> all;
  private final List<String> asked;
  private final Map<String, Double> rarities = new HashMap<>();

  private Ranking(List<Indexed> all, String request) {
    this.all = all;
    this.asked = Words.stems(request);
  }

  /** The items that match at least one word of the request, the most relevant first. */
  public static <T> List<T> rank(
      String request, Collection<T> items, Function<T, Description> describe) {
    List<T> given = List.copyOf(items);
    List<Description> descriptions = given.stream().map(describe).toList();
    Ranking ranking = new Ranking(descriptions.stream().map(INDEXED::get).toList(), request);
    double[] scores =
        IntStream.range(0, given.size())
            .mapToDouble(
                i ->
                    descriptions.get(i).name().equalsIgnoreCase(request.strip())
                        ? Double.POSITIVE_INFINITY
                        : ranking.score(ranking.all.get(i)))
            .toArray();
    return IntStream.range(0, given.size())
        .filter(i -> scores[i] > 0)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -scores[i]))
        .map(given::get)
        .toList();
  }

  private double score(Indexed item) {
    double score = 0;
    for (String stem : new LinkedHashSet<>(asked)) {
      double best = item.weightOf(stem);
      for (String synonym : Words.synonyms(stem)) {
        best = Math.max(best, SYNONYM * item.weightOf(synonym));
      }
      score += best * rarity(stem);
    }
    score += PAIR * pairsOf(asked).stream().filter(item.pairs()::contains).count();
    return score + COVERAGE * item.names().stream().mapToDouble(this::coverage).max().orElse(0);
  }

  /** Synonyms count as one word here, or a rare word for a common thing would outweigh the rest. */
  private double rarity(String stem) {
    return rarities.computeIfAbsent(
        stem,
        _ -> {
          long having =
              all.stream()
                  .filter(
                      item ->
                          item.weightOf(stem) >= SUMMARY
                              || Words.synonyms(stem).stream()
                                  .anyMatch(synonym -> item.weightOf(synonym) >= SUMMARY))
                  .count();
          return Math.log(1 + (all.size() - having + 0.5) / (having + 0.5));
        });
  }

  /** From 0 to 1. It is squared, since half of a name says little. */
  private double coverage(List<String> name) {
    double covered = 0;
    for (String stem : name) {
      if (asked.contains(stem)) {
        covered += 1;
      } else if (Words.synonyms(stem).stream().anyMatch(asked::contains)) {
        covered += SYNONYM;
      }
    }
    return name.isEmpty() ? 0 : Math.pow(covered / name.size(), 2);
  }

  private static List<List<String>> pairsOf(List<String> stems) {
    return IntStream.range(1, stems.size()).mapToObj(i -> stems.subList(i - 1, i + 1)).toList();
  }
}
