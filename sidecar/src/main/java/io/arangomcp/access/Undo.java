package io.arangomcp.access;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.Right;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts the documents of one change back, all or none, as an ordinary write of its caller.
 *
 * <p>A document is put back only if it still is as the change left it. That goes by revision; but
 * an undo gives old content a new revision, so a revision that an undo made stands for the one that
 * it restored. That is what lets changes be taken back one after another.
 */
public final class Undo {
  private static final int MOST_NAMED = 20;

  private final UndoLog log;
  private final UndoLog.Change change;
  private final Database database;
  private final Supplier<Map<String, String>> restoredRevisions = new Lazy<>(this::findRestored);

  /** Refuses at once what the access rules forbid. */
  public Undo(UndoLog log, UndoLog.Change change, Database database) {
    this.log = log;
    this.change = change;
    this.database = database;
    database.rights().require(Right.READ);
    if (!UndoLog.isVisible(database.rights(), change)) {
      throw log.missing(change.id());
    }
    database.rights().require(needs().toArray(Right[]::new));
  }

  /** The kinds of write that it makes: to undo an insert is to delete. */
  public List<Right> needs() {
    return Map.of("inserted", Right.DELETE, "updated", Right.UPDATE, "removed", Right.INSERT)
        .entrySet()
        .stream()
        .filter(kind -> change.summary().path(kind.getKey()).asLong() > 0)
        .map(Map.Entry::getValue)
        .sorted()
        .toList();
  }

  /** Gives the counts of what the undo itself inserted, updated and removed. */
  public ObjectNode run() {
    List<DocumentChange> documents =
        log.documents(change.id()).orElseThrow(() -> log.missing(change.id()));
    database.terms().tally().undoes = change.id();
    return database.write(
        Locks.writing(documents.stream().map(DocumentChange::collection).toList()),
        scope -> {
          Map<String, String> current = currentRevisions(scope.database(), documents);
          requireUnchanged(documents, current);
          // In this order, a value that must be unique is given up before it is taken.
          putBack(
              documents,
              "inserted",
              current,
              (name, items) -> scope.remove(name, items, DocumentOptions.DEFAULT));
          putBack(documents, "updated", current, (name, items) -> replace(scope, name, items));
          putBack(
              documents,
              "removed",
              current,
              (name, items) -> scope.insert(name, items, DocumentOptions.DEFAULT));
          documents.forEach(each -> scope.changes().restored(each.id(), each.oldRevision()));
          return scope.changes().summary();
        });
  }

  /**
   * Documents that have traded unique values cannot go back one at a time, in any order. Those are
   * all taken out first.
   */
  private List<Written> replace(WriteScope scope, String collection, List<ObjectNode> items) {
    List<Written> outcomes = scope.replace(collection, items, DocumentOptions.DEFAULT);
    List<ObjectNode> blocked = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      if (outcomes.get(i).errorNumber() == ErrorNumbers.UNIQUE_CONSTRAINT_VIOLATED) {
        blocked.add(items.get(i));
      } else {
        outcomes.get(i).orThrow();
      }
    }
    if (blocked.isEmpty()
        || !database.rights().has(Right.DELETE)
        || !database.rights().has(Right.INSERT)
        || !OwnKeys.takesKeys(database, collection)) {
      return outcomes;
    }
    scope.remove(collection, blocked, DocumentOptions.DEFAULT).forEach(Written::orThrow);
    blocked.forEach(item -> item.remove("_rev"));
    return scope.insert(collection, blocked, DocumentOptions.DEFAULT);
  }

  private static Map<String, String> currentRevisions(
      Database within, List<DocumentChange> documents) {
    Map<String, String> revisions = new HashMap<>();
    byCollection(documents)
        .forEach(
            (collection, changes) -> {
              Request byKeys =
                  Request.put("_api", "document", collection)
                      .parameter("onlyget", true)
                      .body(Json.array(changes.stream().map(DocumentChange::key).toList()))
                      .harmless();
              for (JsonNode found : within.read(collection, byKeys)) {
                if (new Written(found).errorNumber() != ErrorNumbers.DOCUMENT_NOT_FOUND) {
                  new Written(found).orThrow();
                  revisions.put(
                      collection + "/" + found.path("_key").asText(), found.path("_rev").asText());
                }
              }
            });
    return revisions;
  }

  private void requireUnchanged(List<DocumentChange> documents, Map<String, String> current) {
    List<String> changed =
        documents.stream()
            .filter(each -> !isAsLeft(each, current.get(each.id())))
            .map(DocumentChange::id)
            .toList();
    if (changed.isEmpty()) {
      return;
    }
    List<String> named = changed.stream().limit(MOST_NAMED).toList();
    throw new Failure(
            FailureCode.UNDO_CONFLICT,
            "The change was not undone, because these documents have changed since, or were put back already: %s%s. Undo later changes first, or mend them by hand."
                .formatted(
                    named.stream().map(Json::quote).collect(Collectors.joining(", ")),
                    changed.size() > MOST_NAMED
                        ? " and " + (changed.size() - MOST_NAMED) + " more"
                        : ""))
        .with("changed_since", named)
        .with("changed_count", changed.size());
  }

  private boolean isAsLeft(DocumentChange left, @Nullable String currentRevision) {
    if (left.revision() == null || currentRevision == null) {
      return Objects.equals(left.revision(), currentRevision);
    }
    return left.revision().equals(currentRevision)
        || origin(left.id(), left.revision()).equals(origin(left.id(), currentRevision));
  }

  /** The first revision with this content. Each step leads to an older one, so it ends. */
  private String origin(String id, String revision) {
    String earlier = restoredRevisions.get().get(id + " " + revision);
    return earlier == null ? revision : origin(id, earlier);
  }

  private Map<String, String> findRestored() {
    Map<String, String> restored = new HashMap<>();
    log.list(database).stream()
        .filter(other -> other.summary().has("undoes"))
        .flatMap(undo -> log.documents(undo.id()).orElse(List.of()).stream())
        .filter(each -> each.sameAs() != null)
        .forEach(
            each -> restored.put(each.id() + " " + each.revision(), requireNonNull(each.sameAs())));
    return restored;
  }

  private static void putBack(
      List<DocumentChange> documents,
      String kind,
      Map<String, String> current,
      BiFunction<String, List<ObjectNode>, List<Written>> writer) {
    byCollection(documents.reversed().stream().filter(each -> each.kind().equals(kind)).toList())
        .forEach(
            (collection, changes) -> {
              List<ObjectNode> items = new ArrayList<>();
              for (DocumentChange each : changes) {
                ObjectNode item =
                    each.before() instanceof ObjectNode before
                        ? before.deepCopy().without(List.of("_id", "_rev"))
                        : Json.object("_key", each.key());
                items.add(
                    current.containsKey(each.id())
                        ? item.put("_rev", current.get(each.id()))
                        : item);
              }
              writer.apply(collection, items).forEach(Written::orThrow);
            });
  }

  private static Map<String, List<DocumentChange>> byCollection(List<DocumentChange> documents) {
    return documents.stream()
        .collect(groupingBy(DocumentChange::collection, LinkedHashMap::new, Collectors.toList()));
  }
}
