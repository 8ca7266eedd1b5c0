package io.arangomcp.simulator.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedClock;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.store.Lease;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The server's open cursors. Each is visible only to its user, in its database. */
public final class Cursors {
  private final SimulatedClock clock;
  private final Queries queries;
  private final Map<String, Cursor> open = new HashMap<>();

  /** A cursor that is in use has no entry here. */
  private final Map<String, Long> idleUntil = new HashMap<>();

  public Cursors(SimulatedClock clock, Queries queries) {
    this.clock = clock;
    this.queries = queries;
  }

  /**
   * Runs the body of {@code POST /_api/cursor}, takes over the lease, and gives the first batch.
   */
  public ObjectNode create(Request request, JsonNode body, Lease lease) {
    Cursor cursor = new Cursor(queries, request, body, lease);
    String id = Long.toString(request.database().store().nextId());
    synchronized (this) {
      open.put(id, cursor);
    }
    return fetch(id, cursor, null);
  }

  public ObjectNode next(Request request, String id, @Nullable String batchNumber) {
    Cursor cursor;
    synchronized (this) {
      cursor = require(request, id);
      if (idleUntil.remove(id) == null) {
        throw ErrorCode.CURSOR_BUSY.error();
      }
    }
    return fetch(id, cursor, batchNumber);
  }

  public synchronized void delete(Request request, String id) {
    require(request, id);
    discard(id);
  }

  public synchronized int count() {
    return open.size();
  }

  public synchronized void expire() {
    Map.copyOf(idleUntil)
        .forEach(
            (id, deadline) -> {
              requireNonNull(open.get(id)).releaseIfKilled();
              if (deadline <= clock.millis()) {
                discard(id);
              }
            });
  }

  public synchronized void clear() {
    List.copyOf(open.keySet()).forEach(this::discard);
  }

  private ObjectNode fetch(String id, Cursor cursor, @Nullable String batchNumber) {
    try {
      return cursor.batch(id, batchNumber);
    } finally {
      release(id, cursor);
    }
  }

  private synchronized void release(String id, Cursor cursor) {
    if (open.containsKey(id) && cursor.isNeeded()) {
      idleUntil.put(id, clock.after(cursor.timeToLive()));
    } else {
      open.remove(id);
      cursor.close();
    }
  }

  /** One that is in use is closed when it is released. */
  private void discard(String id) {
    Cursor cursor = open.remove(id);
    if (idleUntil.remove(id) != null && cursor != null) {
      cursor.close();
    }
  }

  private Cursor require(Request request, String id) {
    Cursor cursor = open.get(id);
    if (cursor == null
        || !cursor.request().database().equals(request.database())
        || !request.caller().mayActFor(cursor.request().caller())) {
      throw ErrorCode.CURSOR_NOT_FOUND.error();
    }
    return cursor;
  }
}
