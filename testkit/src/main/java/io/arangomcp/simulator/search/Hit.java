package io.arangomcp.simulator.search;

import java.util.List;

/** A term or phrase found in one field of one document. Occurrences carry byte offsets. */
record Hit(
    IndexedField field,
    List<String> terms,
    List<Analyzer.Token> occurrences,
    int fieldLength,
    double boost) {
  Hit boosted(double factor) {
    return new Hit(field, terms, occurrences, fieldLength, boost * factor);
  }

  double bm25(double k, double b) {
    double rarity =
        terms.stream()
            .mapToDouble(field::documentsWith)
            .map(with -> Math.log1p((field.documentCount() - with + 0.5) / (with + 0.5)))
            .sum();
    double relativeLength = has("norm") ? fieldLength / field.averageLength() : 1;
    return has("frequency")
        ? boost
            * rarity
            * (k + 1)
            * occurrences.size()
            / (occurrences.size() + k * (1 - b + b * relativeLength))
        : 0;
  }

  double tfidf(boolean normalized) {
    double rarity =
        terms.stream()
            .mapToDouble(field::documentsWith)
            .map(with -> Math.log1p((field.documentCount() + 1) / (with + 1)))
            .sum();
    return has("frequency")
        ? boost
            * rarity
            * Math.sqrt(occurrences.size() / (normalized && has("norm") ? fieldLength : 1.0))
        : 0;
  }

  private boolean has(String feature) {
    return field.analyzer().features().contains(feature);
  }
}
