package io.arangomcp.operations.worker;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.Locks;
import io.arangomcp.access.WriteScope;
import io.arangomcp.config.Settings;
import io.arangomcp.config.WorkerSettings;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Runs scripts in workers. A worker has no way to the database but calls to this process, which
 * makes them through the call's own {@link Database} and {@link WriteScope}.
 *
 * <p>What a script throws is thrown before the commit, and so aborts its transaction.
 */
public record WorkerRuntime(WorkerPool pool, Settings settings) {
  /**
   * Runs a reviewed module, in a write scope over the collections that it declares.
   *
   * @param report as for {@link WriteScope#reporting}, if the module gives one that is believed
   */
  public JsonNode run(
      Database database,
      String path,
      String source,
      String request,
      Optional<UnaryOperator<JsonNode>> report) {
    try (ScriptRun run = open(false, database, database.deadline().remaining())) {
      run.start(path, source, request);
      DatabaseCalls reads = new DatabaseCalls(database, null, Locks.writing(), run.deadline());
      Optional<Locks> locks = run.serveUntilBegin(reads);
      if (locks.isEmpty()) {
        return run.finish(reads);
      }
      return database.write(
          locks.get(),
          scope -> {
            run.confirmBegin();
            Function<WriteScope, JsonNode> work =
                inner ->
                    run.finish(
                        new DatabaseCalls(inner.database(), inner, locks.get(), run.deadline()));
            return report.isPresent() ? scope.reporting(work, report.get()) : work.apply(scope);
          });
    }
  }

  /** Runs an unreviewed function in a scope that is open already. */
  public JsonNode runAdHoc(
      WriteScope scope, Locks locks, String function, String request, Duration limit) {
    try (ScriptRun run = open(true, scope.database(), limit)) {
      run.start("", function, request);
      return run.finish(new DatabaseCalls(scope.database(), scope, locks, run.deadline()));
    }
  }

  private ScriptRun open(boolean adHoc, Database database, Duration limit) {
    WorkerPool.Kind kind =
        new WorkerPool.Kind(
            adHoc,
            settings.get(WorkerSettings.MEMORY_MB),
            settings.get(WorkerSettings.WORKERS),
            settings.get(WorkerSettings.IDLE_TIME));
    return new ScriptRun(
        pool.group(kind), database.deadline(), limit, settings.get(WorkerSettings.DATABASE_CALLS));
  }
}
