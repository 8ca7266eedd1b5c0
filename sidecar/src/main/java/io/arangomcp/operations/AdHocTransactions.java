package io.arangomcp.operations;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.Rehearsal;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ScriptSettings;
import io.arangomcp.config.ScriptSettings.Placement;
import io.arangomcp.config.Settings;
import io.arangomcp.operations.check.Finding;
import io.arangomcp.operations.check.ScriptCheck;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * The three steps for a script that a caller wrote: check, rehearse, run.
 *
 * <p>A script runs for good at most once. The worker takes over from the server only when the
 * server has said that it runs no scripts, and nothing is retried.
 */
public final class AdHocTransactions {
  private final Operations operations;
  private final Settings settings;

  public AdHocTransactions(Operations operations, Settings settings) {
    this.operations = operations;
    this.settings = settings;
  }

  /** Only a script with no findings may go on to the other steps. */
  public List<Finding> check(Database database, AdHocScript script) {
    if (!settings.get(ScriptSettings.ENABLED)) {
      throw Failure.ofTool(
          "Ad hoc JavaScript transactions are off, so nothing was run. Use run-named-transaction, apply-changes or begin-transaction;"
              + " or an operator can set ENABLE_JS_TRANSACTIONS=true.");
    }
    return ScriptCheck.ofFunction(script.function(), script.declared())
        .parseQueries(database)
        .findings();
  }

  /** Runs the script in the worker, counts its writes, aborts, and gives what it returned. */
  public JsonNode rehearse(Database database, AdHocScript script, Rehearsal writes) {
    return inWorker(
        database.rehearsing(writes), script, settings.get(ScriptSettings.REHEARSAL_TIME));
  }

  /**
   * Rehearses the script, and then runs it.
   *
   * @param meta is told the {@code runtime} once the rehearsal has passed, even if the run then
   *     fails
   */
  public JsonNode run(Database database, AdHocScript script, BiConsumer<String, Object> meta) {
    if (database.isRehearsing()) {
      return inWorker(database, script, settings.get(ScriptSettings.REHEARSAL_TIME));
    }
    Placement wanted = settings.get(ScriptSettings.RUNTIME);
    Optional<String> obstacle =
        wanted == Placement.SIDECAR ? Optional.empty() : serverObstacle(database);
    obstacle.ifPresent(reason -> requireChoice(wanted, reason));
    try {
      rehearse(database, script, new Rehearsal());
    } catch (Failure e) {
      throw e.adding("This was the rehearsal; the script was not run for good.")
          .with("step", "rehearsal");
    }
    operations.atomicity(database).forEachEntry(meta);
    Duration limit = settings.get(ScriptSettings.TIME);
    if (wanted != Placement.SIDECAR && obstacle.isEmpty()) {
      meta.accept("runtime", Texts.lowerCase(Placement.SERVER));
      Optional<JsonNode> result =
          new ServerRuntime(settings).run(database.limitedTo(limit), script);
      if (result.isPresent()) {
        if (!script.locks().write().isEmpty()) {
          database.serverCode().committed(MissingNode.getInstance());
        }
        return result.get();
      }
      requireChoice(wanted, "the server has JavaScript transactions switched off");
    }
    meta.accept("runtime", Texts.lowerCase(Placement.SIDECAR));
    return inWorker(database, script, limit);
  }

  private static Optional<String> serverObstacle(Database database) {
    if (!database.version().hasJavaScript()) {
      return Optional.of("ArangoDB " + database.version().text() + " runs no JavaScript");
    }
    return database.serverCode().isAllowed()
        ? Optional.empty()
        : Optional.of("this call's rules could not be enforced on a script inside the server");
  }

  private static void requireChoice(Placement wanted, String obstacle) {
    if (wanted == Placement.SERVER) {
      throw Failure.ofTool(
          "JS_TRANSACTION_RUNTIME is server, but "
              + obstacle
              + ". Nothing was changed. Set it to auto or sidecar.");
    }
  }

  private JsonNode inWorker(Database database, AdHocScript script, Duration limit) {
    return database.write(
        script.locks(), script.options(), scope -> operations.runAdHoc(scope, script, limit));
  }
}
