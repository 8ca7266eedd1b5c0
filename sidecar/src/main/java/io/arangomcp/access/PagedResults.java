package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.Right;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.ServerCursor;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.LimitSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.state.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Read-only results that are handed out a page at a time.
 *
 * <p>The query streams on the server, so a page costs the same however long the result is. One row
 * is read ahead, which is how a page knows for certain whether another follows. Each page has a new
 * handle, usable once and by its caller alone, so a repeated call can never skip rows unnoticed.
 */
public final class PagedResults {
  public static final int PAGE_BYTES = 40_000;

  private static final Duration LIFETIME = Duration.ofMinutes(5);

  /** Lets a fetch that starts at the last moment finish. */
  private static final Duration LIFETIME_ON_SERVER = LIFETIME.plusSeconds(30);

  /** The size of a row is unknown until it arrives, so few are fetched at once. */
  private static final int LARGEST_BATCH = 26;

  private static final int ROWS_IN_TRANSACTION = 1000;
  private static final int BYTES_IN_TRANSACTION = 2_000_000;

  private record Held(ServerCursor cursor, Instant endsAt, BooleanSupplier allowed) {}

  /** A row as it will be shown, with its size as stored if it had to be cut. */
  private record Row(JsonNode value, int bytes, int cutFrom) {}

  private final Map<String, Held> held = new ConcurrentHashMap<>();
  private final StateStore store;
  private final InstantSource clock;
  private final int maximumOpen;

  public PagedResults(StateStore store, Settings settings, InstantSource clock) {
    this.store = store;
    this.clock = clock;
    this.maximumOpen = settings.get(LimitSettings.OPEN_CURSORS);
  }

  /**
   * Starts a query known to be read-only. Outside a transaction it cannot reach a system collection
   * by a name that it computes.
   */
  public Page first(Database database, Query query, Page.Format format) {
    RowStream stream =
        database.stream(
            query,
            Math.min(format.maxRows() + 1, LARGEST_BATCH),
            LIFETIME_ON_SERVER,
            database.outline(query).readsByComputedName());
    Deque<Row> waiting = new ArrayDeque<>();
    if (database.isInTransaction()) {
      drain(stream, format, waiting);
    }
    return page(database, stream, waiting, format, clock.instant().plus(LIFETIME));
  }

  /** An open cursor would block the transaction, so the whole result is fetched now. */
  private static void drain(RowStream stream, Page.Format format, Deque<Row> rows) {
    try (stream) {
      for (long bytes = 0; stream.hasNext(); bytes += rows.getLast().bytes()) {
        if (rows.size() == ROWS_IN_TRANSACTION || bytes > BYTES_IN_TRANSACTION) {
          throw Failure.ofTool(
              "Within a transaction a result may have 1,000 rows and 2 MB, and this has more. Add a LIMIT. The transaction is still open.");
        }
        rows.add(shown(stream.next(), format));
      }
    }
  }

  /**
   * The page that a cursor stands for, from whichever database its query ran in.
   *
   * @param repeated what the call gives of {@link Page.Format#asked}, as models often do
   */
  public Page next(Database anyDatabase, String handle, ObjectNode repeated) {
    String actor = anyDatabase.caller().actor();
    StateStore.Entry entry =
        store
            .get(StateStore.Kind.CURSOR, handle)
            .filter(found -> found.owner().equals(actor))
            .flatMap(
                found -> {
                  requireSameRequest(asked(found.value()), repeated);
                  return store.take(StateStore.Kind.CURSOR, handle);
                })
            .orElseThrow(
                () ->
                    Failure.ofArango(
                        ErrorNumbers.CURSOR_NOT_FOUND,
                        404,
                        "You have no such cursor. A cursor can be used once, within 5 minutes of its query's start. Run the query again."));
    ObjectNode saved = entry.value();
    String home = saved.at("/cursor/database").asText();
    if (!anyDatabase.rightsIn(home).honours(saved.path("claim"))) {
      held.remove(handle);
      ServerCursor.restore(anyDatabase.uncheckedClient(), saved.path("cursor")).closeLater();
      throw Rights.denied("this cursor cannot go on, as they have changed since its query began");
    }
    Database database = anyDatabase.other(home);
    Deque<Row> waiting = new ArrayDeque<>();
    saved
        .path("rows")
        .forEach(
            row ->
                waiting.add(
                    new Row(
                        row.path("value"),
                        row.path("bytes").asInt(),
                        row.path("cutFrom").asInt())));
    ServerCursor cursor = ServerCursor.restore(database.client(), saved.path("cursor"));
    held.remove(handle);
    RowStream stream =
        new RowStream(
            database,
            cursor,
            Json.object("extra", Json.object("warnings", saved.path("warnings"))));
    return page(
        database,
        stream,
        waiting,
        new Page.Format(
            saved.path("maxRows").asInt(), saved.path("withVectors").asBoolean(), asked(saved)),
        entry.expiresAt());
  }

  /** It is kept as text, so that its numbers come back from any store as they were. */
  private static JsonNode asked(ObjectNode saved) {
    return Json.parse(saved.path("asked").asText());
  }

  private static void requireSameRequest(JsonNode asked, ObjectNode repeated) {
    Json.parse(Json.text(repeated))
        .forEachEntry(
            (name, value) -> {
              boolean leftOut = value.isNull() || (value.isObject() && value.isEmpty());
              if (!leftOut && !value.equals(asked.get(name))) {
                throw Failure.ofArguments(
                    "This cursor comes from a call that did not have this %s. Leave cursor out to start anew, or repeat that call's arguments to go on."
                        .formatted(name));
              }
            });
  }

  private Page page(
      Database database, RowStream stream, Deque<Row> waiting, Page.Format format, Instant endsAt) {
    try {
      ArrayNode rows = Json.array();
      List<String> notices = new ArrayList<>();
      int bytes = 1;
      while (!waiting.isEmpty() || stream.hasNext()) {
        Row row = waiting.isEmpty() ? shown(stream.next(), format) : waiting.remove();
        bytes += row.bytes() + 1;
        if (rows.size() == format.maxRows() || bytes > PAGE_BYTES) {
          waiting.addFirst(row);
          return new Page(rows, keep(database, stream, waiting, format, endsAt), notices);
        }
        rows.add(row.value());
        if (row.cutFrom() > 0) {
          notices.add(
              "Row %d has %d bytes and was cut to fit the page. Return fewer fields, or parts with SUBSTRING or SLICE."
                  .formatted(rows.size(), row.cutFrom()));
        }
      }
      stream
          .warnings()
          .forEach(
              warning ->
                  notices.add(
                      "ArangoDB warning "
                          + warning.path("code")
                          + ": "
                          + warning.path("message").asText()));
      return new Page(rows, null, notices);
    } catch (RuntimeException e) {
      stream.close();
      throw e;
    }
  }

  private static Row shown(JsonNode stored, Page.Format format) {
    JsonNode value = format.withVectors() ? stored : RowShrinker.withoutVectors(stored);
    int bytes = Json.bytes(value).length;
    if (bytes <= PAGE_BYTES - 2) {
      return new Row(value, bytes, 0);
    }
    JsonNode cut = RowShrinker.cutTo(value, PAGE_BYTES - 2);
    return new Row(cut, Json.bytes(cut).length, bytes);
  }

  private String keep(
      Database database, RowStream stream, Deque<Row> waiting, Page.Format format, Instant endsAt) {
    // Nobody would get the handle of a call that is over.
    database.deadline().check();
    stream.unread().forEach(row -> waiting.add(shown(row, format)));
    ObjectNode claim = database.rights().claim(List.of(Right.READ));
    ObjectNode saved =
        Json.object(
            "claim",
            claim,
            "cursor",
            stream.cursor().save(),
            "maxRows",
            format.maxRows(),
            "withVectors",
            format.withVectors(),
            "asked",
            Json.text(format.asked()),
            "warnings",
            stream.warnings(),
            "rows",
            waiting.stream()
                .map(
                    row ->
                        Json.object(
                            "value", row.value(), "bytes", row.bytes(), "cutFrom", row.cutFrom()))
                .toList());
    String actor = database.caller().actor();
    String handle = Texts.randomId();
    store.put(StateStore.Kind.CURSOR, handle, new StateStore.Entry(actor, saved, endsAt));
    int open = store.count(StateStore.Kind.CURSOR, actor);
    if (open > maximumOpen) {
      store.take(StateStore.Kind.CURSOR, handle);
      throw Failure.ofLimit(
          FailureCode.CURSOR_LIMIT_EXCEEDED,
          "This result needs a cursor, and you may have "
              + maximumOpen
              + " open. Add a LIMIT that fits one page, or read another result to its end.",
          "open_cursors",
          maximumOpen,
          open);
    }
    held.put(
        handle,
        new Held(stream.cursor(), endsAt, () -> database.rightsIn(database.name()).honours(claim)));
    return handle;
  }

  /**
   * Ends the queries of cursors that have expired or that the access rules no longer allow. To be
   * called every few seconds.
   */
  public void closeExpired() {
    close(cursor -> !cursor.endsAt().isAfter(clock.instant()) || !cursor.allowed().getAsBoolean());
  }

  /** Ends the query of every cursor that this process gave out. */
  public void closeAll() {
    close(_ -> true);
  }

  private void close(Predicate<Held> chosen) {
    held.forEach(
        (handle, cursor) -> {
          if (chosen.test(cursor) && held.remove(handle, cursor)) {
            cursor.cursor().closeLater();
          }
        });
  }
}
