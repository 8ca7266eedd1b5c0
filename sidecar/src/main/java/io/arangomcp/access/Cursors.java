package io.arangomcp.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.arango.Rows;
import io.arangomcp.arango.ServerCursor;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.LimitSettings;
import io.arangomcp.config.LogSettings;
import io.arangomcp.config.Settings;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Runs a {@link Database}'s queries: limited in time and memory, fenced where needed, and logged.
 */
final class Cursors {
  private static final Logger LOG = Logger.getLogger(Cursors.class.getName());

  private final Database database;
  private final Settings settings;

  Cursors(Database database, Settings settings) {
    this.database = database;
    this.settings = settings;
  }

  /** With {@code fenced}, ArangoDB stops the query if it reaches a system collection. */
  QueryResult read(Query query, int maxRows, boolean fenced) {
    return run(cursorFor(query, fenced), query, maxRows, false);
  }

  QueryResult write(Query query, int maxRows) {
    return run(cursorFor(query, false), query, maxRows, true);
  }

  RowStream stream(
      Query query,
      int batchSize,
      Duration lifetime,
      boolean fenced,
      Duration firstFetch,
      Duration laterFetch) {
    ObjectNode body = cursorRequest(query, batchSize, lifetime).put("ttl", lifetime.toSeconds());
    body.withObjectProperty("options").put("stream", true);
    ServerCursor cursor = cursorFor(query, fenced);
    JsonNode first =
        batchOf(
            cursor,
            () ->
                cursor.open(
                    query.text(),
                    body,
                    database.transactionId(),
                    false,
                    database.deadline().atMost(firstFetch)));
    return new RowStream(database, cursor, first, laterFetch);
  }

  private QueryResult run(ServerCursor cursor, Query query, int maxRows, boolean writes) {
    ObjectNode body = cursorRequest(query, maxRows, database.runtime(query)).put("count", true);
    // A write within a transaction is undone by the abort, so its outcome is never in doubt.
    JsonNode batch =
        batchOf(
            cursor,
            () ->
                cursor.open(
                    query.text(),
                    body,
                    database.transactionId(),
                    writes && !database.isInTransaction(),
                    database.deadline()));
    release(cursor);
    return new QueryResult(Rows.of(batch), batch.path("count").asLong(), batch.path("extra"));
  }

  private ServerCursor cursorFor(Query query, boolean fenced) {
    if (database.rights().narrowed()) {
      database.classify(query);
    }
    ServerCursor cursor = ServerCursor.unopened(database.client(), database.name());
    if (!database.isInTransaction() && (fenced || database.rights().hidesCollections())) {
      cursor.own(Fence.begin(database, Locks.writing(), Json.object()));
    }
    return cursor;
  }

  JsonNode batchOf(ServerCursor cursor, Supplier<JsonNode> batch) {
    boolean fenced = cursor.ownsTransaction();
    try {
      return batch.get();
    } catch (Failure e) {
      throw QueryRules.explain(database.rights(), e, fenced);
    }
  }

  /** An open cursor blocks its transaction, so there the call waits for it to go. */
  void release(ServerCursor cursor) {
    if (!database.isInTransaction() || database.deadline().isOver()) {
      cursor.closeLater();
    } else {
      cursor.close(database.deadline());
    }
  }

  private ObjectNode cursorRequest(Query query, int batchSize, Duration runtime) {
    LOG.log(
        settings.get(LogSettings.QUERIES) ? Level.INFO : Level.FINE,
        () -> "AQL " + loggable(query.text()));
    ObjectNode options =
        Json.object("maxRuntime", runtime.toMillis() / 1000.0).setAll(query.options());
    if (database.rights().hidesCollections()) {
      // A cached result was not made under this caller's rules.
      options.put("cache", false);
    }
    long memoryLimit = settings.get(LimitSettings.QUERY_MEMORY_MB) * 1024L * 1024;
    return Json.object(
        "bindVars",
        query.bindVars(),
        "batchSize",
        batchSize,
        "memoryLimit",
        memoryLimit,
        "options",
        options);
  }

  private String loggable(String text) {
    return settings.get(LogSettings.QUERIES)
        ? Texts.abbreviate(text, 100)
        : "<redacted len=%d sha256=%s>"
            .formatted(text.length(), Texts.sha256(text.getBytes(UTF_8)).substring(0, 12));
  }
}
