package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.arangomcp.arango.Rows;
import io.arangomcp.arango.ServerCursor;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** The rows of a streaming query, fetched a batch at a time. Closing it ends the query. */
public final class RowStream implements Iterator<JsonNode>, AutoCloseable {
  private final Database database;
  private final ServerCursor cursor;
  private final Duration fetchTime;
  private final Deque<JsonNode> fetched = new ArrayDeque<>();
  private JsonNode extra = MissingNode.getInstance();

  RowStream(Database database, ServerCursor cursor, JsonNode firstBatch) {
    this(database, cursor, firstBatch, database.configuredRuntime());
  }

  RowStream(Database database, ServerCursor cursor, JsonNode firstBatch, Duration fetchTime) {
    this.fetchTime = fetchTime;
    this.database = database;
    this.cursor = cursor;
    take(firstBatch);
  }

  @Override
  public boolean hasNext() {
    while (fetched.isEmpty() && cursor.hasMore()) {
      take(
          database
              .cursors()
              .batchOf(cursor, () -> cursor.next(database.deadline().atMost(fetchTime))));
    }
    return !fetched.isEmpty();
  }

  @Override
  public JsonNode next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return fetched.remove();
  }

  /** The query's warnings, which ArangoDB sends with the last batch. */
  public JsonNode warnings() {
    return extra.path("warnings");
  }

  /** The statistics and warnings, once the last row is read. */
  public JsonNode extra() {
    return extra;
  }

  private void take(JsonNode batch) {
    Rows.of(batch).parsed().forEach(fetched::add);
    extra = batch.path("extra");
  }

  ServerCursor cursor() {
    return cursor;
  }

  /** The rows that have arrived and were not read. */
  Collection<JsonNode> unread() {
    return fetched;
  }

  @Override
  public void close() {
    database.cursors().release(cursor);
  }
}
