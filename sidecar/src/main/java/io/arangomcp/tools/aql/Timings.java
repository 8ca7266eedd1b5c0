package io.arangomcp.tools.aql;

import java.util.List;

/** The seconds that several runs of one query took, in rising order. */
record Timings(List<Double> seconds) {
  /** Of two equally fast queries, one wins all of five runs each less than once in a hundred. */
  static final int ENOUGH_RUNS = 5;

  private static final double SMALLEST_GAP_SECONDS = 0.001;
  private static final double SMALLEST_RATIO = 1.1;
  private static final double SMALLEST_RATIO_OF_FEW_RUNS = 3;

  Timings {
    seconds = seconds.stream().sorted().toList();
  }

  double median() {
    return (seconds.get((seconds.size() - 1) / 2) + seconds.get(seconds.size() / 2)) / 2;
  }

  /** Whether every run here beat every run of the other, by more than noise would. */
  boolean clearlyBeats(Timings other) {
    boolean enoughRuns = Math.min(seconds.size(), other.seconds.size()) >= ENOUGH_RUNS;
    return seconds.getLast() < other.seconds.getFirst()
        && other.median() - median() >= SMALLEST_GAP_SECONDS
        && other.median() >= median() * (enoughRuns ? SMALLEST_RATIO : SMALLEST_RATIO_OF_FEW_RUNS);
  }
}
