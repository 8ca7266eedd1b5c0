package io.arangomcp.simulator.search;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The documents, by number, that meet a condition, each with the hits that make its score. */
record Matches(Map<Integer, List<Hit>> hits) {
  static Matches of(Stream<Integer> documents) {
    Map<Integer, List<Hit>> hits = new TreeMap<>();
    documents.forEach(document -> hits.put(document, List.of()));
    return new Matches(hits);
  }

  /** The documents for which the number of parts that hold them passes the test. */
  static Matches counted(Predicate<Long> enough, List<Matches> parts, int documentCount) {
    Map<Integer, List<Hit>> hits = new TreeMap<>();
    for (int document = 0; document < documentCount; document++) {
      int number = document;
      List<List<Hit>> found =
          parts.stream().map(part -> part.hits.get(number)).filter(Objects::nonNull).toList();
      if (enough.test((long) found.size())) {
        hits.put(number, found.stream().flatMap(List::stream).toList());
      }
    }
    return new Matches(hits);
  }

  Matches boosted(double factor) {
    Map<Integer, List<Hit>> boosted = new TreeMap<>(hits);
    boosted.replaceAll((_, found) -> found.stream().map(hit -> hit.boosted(factor)).toList());
    return new Matches(boosted);
  }
}
