package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.aql.RowStream;
import io.arangomcp.common.Json;
import java.util.ArrayList;
import java.util.List;

/** A query in a comparison: the rows that it gives, and its runs so far. */
record Contender(
    String label,
    Query query,
    String signature,
    ObjectNode figures,
    List<Double> serverSeconds,
    List<Double> wallClockSeconds) {
  private static final int BATCH_ROWS = 1000;

  /** Runs the query for the first time, if it only reads. No row is kept. */
  static Contender afterFirstRun(Database database, String label, Query query) {

    ProfiledRun first = ProfiledRun.of(database, query, ProfiledRun.STAGES_AND_PLAN, BATCH_ROWS);
    RowMultiset rows = new RowMultiset();
    if (first.result().isCut()) {
      try (RowStream all = database.aql().check(query).stream(BATCH_ROWS)) {
        all.forEachRemaining(rows::add);
      }
    } else {
      first.result().rows().forEach(rows::add);
    }
    Contender contender =
        new Contender(
            label, query, rows.signature(), first.figures(), new ArrayList<>(), new ArrayList<>());
    contender.note(first);
    return contender;
  }

  void runAgain(Database database) {
    note(ProfiledRun.of(database, query, ProfiledRun.STAGES, 1));
  }

  private void note(ProfiledRun run) {
    serverSeconds.add(run.serverSeconds());
    wallClockSeconds.add(run.wallClockSeconds());
  }

  double firstRunSeconds() {
    return wallClockSeconds.getFirst();
  }

  Timings serverTimes() {
    return warm(serverSeconds);
  }

  /** The first run also fills ArangoDB's caches, so it counts only if there was no other. */
  private static Timings warm(List<Double> runs) {
    return new Timings(runs.size() == 1 ? runs : runs.subList(1, runs.size()));
  }

  ObjectNode medians() {
    return Json.object(
        "label", label,
        "server_elapsed_seconds", serverTimes().median(),
        "wall_clock_seconds", warm(wallClockSeconds).median());
  }

  ObjectNode report() {
    ObjectNode report = Json.object("label", label, "profiled", true, "classification", "read");
    report.put("result_signature", signature).set("run_seconds", Json.of(serverTimes().seconds()));
    return report.<ObjectNode>setAll(figures).setAll(medians());
  }
}
