package io.arangomcp.access.journal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.access.write.DocumentChange;
import io.arangomcp.access.write.Tally;
import io.arangomcp.access.write.WriteTerms;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.Settings;
import io.arangomcp.config.WriteSettings;
import io.arangomcp.identity.Caller;
import io.arangomcp.state.StateStore;
import io.arangomcp.state.StateStore.Entry;
import io.arangomcp.state.StateStore.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The committed changes that can still be taken back, with the documents as they were.
 *
 * <p>No transaction spans two databases, so a record is saved after the commit. If that fails the
 * write stands, and its result says that it cannot be undone.
 */
public final class UndoLog {
  static final int MOST_CHANGES_PER_ACTOR = 200;
  private static final long MOST_BYTES_PER_ACTOR = 16_000_000;

  /** Larger documents get a record of their own, so that a listing need not fetch them. */
  private static final int INLINE_BYTES = 2000;

  /** Upkeep has transactions to keep alive too. */
  private static final Duration TRIM_TIME = Duration.ofSeconds(2);

  /**
   * One change.
   *
   * @param summary what {@code list-changes} shows of it
   */
  public record Change(String id, String actor, String database, ObjectNode summary) {}

  private final StateStore store;
  private final InstantSource clock;
  private final Duration lifetime;
  private final Set<String> grown = ConcurrentHashMap.newKeySet();

  /** Orders the changes of one millisecond. */
  private final AtomicLong sequence = new AtomicLong();

  public UndoLog(StateStore store, Settings settings, InstantSource clock) {
    this.store = store;
    this.clock = clock;
    this.lifetime = settings.get(WriteSettings.UNDO_LIFETIME);
  }

  /**
   * Records what a call has committed.
   *
   * @return fields for the result: a {@code change_id}, or why it is {@code not_undoable}, or none
   *     if nothing changed
   */
  public ObjectNode save(Caller caller, WriteTerms terms) {
    Tally tally = terms.tally();
    if (tally.database().isEmpty()) {
      return Json.object();
    }
    Optional<String> obstacle = tally.changes().irreversible();
    if (obstacle.isPresent()) {
      return Json.object("not_undoable", obstacle.get());
    }
    try {
      return Json.object("change_id", save(caller.actor(), terms.tool(), tally));
    } catch (Failure e) {
      return Json.object(
          "not_undoable", "the write was made, but its undo record could not be saved");
    }
  }

  private String save(String actor, String tool, Tally tally) {
    String id = "chg_" + Texts.randomId();
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    Instant expiresAt = now.plus(lifetime);
    ObjectNode content =
        Json.object(
            "documents", tally.changes().documents().stream().map(DocumentChange::save).toList());
    int bytes = Json.bytes(content).length;
    ObjectNode value =
        Json.objectWithoutNulls(
            "database", tally.database().orElseThrow(),
            "tool", tool,
            "at", now.toEpochMilli(),
            "sequence", sequence.incrementAndGet(),
            "undoes", tally.undoes().orElse(null),
            "counts", tally.changes().counts().toJson(),
            "bytes", bytes);
    if (bytes <= INLINE_BYTES) {
      value.setAll(content);
    } else {
      store.put(Kind.CHANGE_DOCUMENTS, id, new Entry(actor, content, expiresAt));
    }
    store.put(Kind.CHANGE, id, new Entry(actor, value, expiresAt));
    grown.add(actor);
    return id;
  }

  /** The caller's changes in this database that the rules let it see, newest first. */
  public List<Change> list(Caller caller, Rights rights) {
    rights.requireDatabase();
    return described(store.list(Kind.CHANGE, caller.actor())).stream()
        .filter(change -> change.database().equals(rights.database()) && isVisible(rights, change))
        .toList();
  }

  /** Every actor's changes, newest first, for operators. */
  public List<Change> listAll() {
    return described(store.list(Kind.CHANGE));
  }

  static boolean isVisible(Rights rights, Change change) {
    return change
        .summary()
        .path("collections")
        .propertyStream()
        .map(Map.Entry::getKey)
        .allMatch(rights::sees);
  }

  private static List<Change> described(Map<String, Entry> entries) {
    Map<String, String> undoneBy = new HashMap<>();
    List<Map.Entry<String, Entry>> ordered = newestFirst(entries);
    ordered.forEach(
        each ->
            undoneBy.putIfAbsent(each.getValue().value().path("undoes").asText(), each.getKey()));
    List<Change> changes =
        ordered.stream().map(each -> describe(each.getKey(), each.getValue())).toList();
    for (Change change : changes) {
      if (undoneBy.containsKey(change.id())) {
        change.summary().put("undone_by", undoneBy.get(change.id()));
      }
    }
    return changes;
  }

  private static List<Map.Entry<String, Entry>> newestFirst(Map<String, Entry> entries) {
    Comparator<Entry> byTime =
        Comparator.<Entry>comparingLong(entry -> entry.value().path("at").asLong())
            .thenComparingLong(entry -> entry.value().path("sequence").asLong());
    return entries.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(byTime.reversed()))
        .toList();
  }

  private static Change describe(String id, Entry entry) {
    ObjectNode value = entry.value();
    ObjectNode summary =
        Json.objectWithoutNulls(
            "change_id", id,
            "tool", value.path("tool"),
            "at", Instant.ofEpochMilli(value.path("at").asLong()).toString(),
            "expires_at", entry.expiresAt().toString(),
            "undoes", value.path("undoes"));
    value.path("counts").forEachEntry((name, count) -> summary.set(name, count.deepCopy()));
    return new Change(id, entry.owner(), value.path("database").asText(), summary);
  }

  /** Someone else's change looks just like one that never was. */
  public Change find(Caller caller, String id) {
    return store
        .get(Kind.CHANGE, id)
        .filter(entry -> entry.owner().equals(caller.actor()))
        .map(entry -> describe(id, entry))
        .orElseThrow(() -> missing(id));
  }

  Failure missing(String id) {
    String restarts =
        store.isShared() ? "" : " A restart of this server loses them, unless MCP_STATE_DB is set.";
    return Failure.ofTool(
        "You have no change %s. Your last %d are kept for %d seconds; list-changes shows them.%s"
            .formatted(Json.quote(id), MOST_CHANGES_PER_ACTOR, lifetime.toSeconds(), restarts));
  }

  /** Empty if the record has gone meanwhile. */
  Optional<List<DocumentChange>> documents(String id) {
    return store
        .get(Kind.CHANGE, id)
        .flatMap(
            entry ->
                entry.value().has("documents")
                    ? Optional.of(entry)
                    : store.get(Kind.CHANGE_DOCUMENTS, id))
        .map(entry -> entry.value().path("documents"))
        .map(JsonNode::valueStream)
        .map(saved -> saved.map(DocumentChange::restore).toList());
  }

  /** Lets the oldest records go of actors who have too many. To be called every few seconds. */
  public void trim() {
    Deadline deadline = Deadline.in(TRIM_TIME);
    for (String actor : List.copyOf(grown)) {
      grown.remove(actor);
      int kept = 0;
      long bytes = 0;
      for (Map.Entry<String, Entry> each : newestFirst(store.list(Kind.CHANGE, actor))) {
        kept++;
        bytes += each.getValue().value().path("bytes").asLong();
        if (deadline.isOver()) {
          grown.add(actor);
          return;
        }
        if (kept > MOST_CHANGES_PER_ACTOR || bytes > MOST_BYTES_PER_ACTOR) {
          store.take(Kind.CHANGE, each.getKey());
          if (!each.getValue().value().has("documents")) {
            store.take(Kind.CHANGE_DOCUMENTS, each.getKey());
          }
        }
      }
    }
  }
}
