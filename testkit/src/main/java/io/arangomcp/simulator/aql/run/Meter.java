package io.arangomcp.simulator.aql.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.aql.value.Source;
import io.arangomcp.simulator.aql.value.Values;

/** Counts the rows that leave one statement, and the time spent up to there. */
final class Meter {
  private long items;
  private long filtered;
  private long nanoseconds;

  Source<Row> watch(Source<Row> rows) {
    return () -> {
      long start = System.nanoTime();
      Row row = rows.next();
      nanoseconds += System.nanoTime() - start;
      items += row == null ? 0 : 1;
      return row;
    };
  }

  void dropped() {
    filtered++;
  }

  ObjectNode figures(boolean singleton) {
    return Values.object()
        .put("calls", 1 + items / 1000)
        .put("parallel", 0)
        .put("items", singleton ? 1 : items)
        .put("filtered", filtered)
        .put("runtime", (double) nanoseconds / 1e9)
        .put("fetching", 0);
  }
}
