package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.Query;
import io.arangomcp.access.RowStream;
import io.arangomcp.common.Json;
import java.util.ArrayList;
import java.util.List;

/** A query in a comparison: the rows that it gives, and its runs so far. */
final class Contender {
  private static final int BATCH_ROWS = 1000;

  private final String label;
  private final Query query;
  private final String signature;
  private final ProfiledRun first;
  private final List<ProfiledRun> repeats = new ArrayList<>();

  /** Runs the query for the first time, if it only reads. */
  Contender(Database database, String label, Query query) {
    this.label = label;
    this.query = query;
    database.classify(query).requireRead();
    first = ProfiledRun.of(database, query, ProfiledRun.STAGES_AND_PLAN, BATCH_ROWS);
    RowMultiset rows = new RowMultiset();
    if (first.result().isCut()) {
      try (RowStream all = database.stream(query, BATCH_ROWS, database.runtime(query))) {
        all.forEachRemaining(rows::add);
      }
    } else {
      first.result().rows().forEach(rows::add);
    }
    signature = rows.signature();
    // Only the figures are kept, so that many queries need no more memory than one.
    first.result().rows().removeAll();
  }

  void runAgain(Database database) {
    repeats.add(ProfiledRun.of(database, query, ProfiledRun.STAGES, 1));
  }

  String label() {
    return label;
  }

  String signature() {
    return signature;
  }

  double firstRunSeconds() {
    return first.wallClockSeconds();
  }

  Timings serverTimes() {
    return new Timings(timed().stream().map(ProfiledRun::serverSeconds).toList());
  }

  /** The first run also fills ArangoDB's caches, so it counts only if there was no other. */
  private List<ProfiledRun> timed() {
    return repeats.isEmpty() ? List.of(first) : repeats;
  }

  ObjectNode medians() {
    return Json.object(
        "label", label,
        "server_elapsed_seconds", serverTimes().median(),
        "wall_clock_seconds",
            new Timings(timed().stream().map(ProfiledRun::wallClockSeconds).toList()).median());
  }

  ObjectNode report() {
    return Json.object(
            "label",
            label,
            "profiled",
            true,
            "classification",
            "read",
            "result_signature",
            signature,
            "run_seconds",
            serverTimes().seconds())
        .<ObjectNode>setAll(first.figures())
        .setAll(medians());
  }
}
