package io.arangomcp.access.journal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.channel.Channel;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.access.channel.Written;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Right;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.access.write.Counts;
import io.arangomcp.access.write.DocumentChange;
import io.arangomcp.access.write.DocumentOptions;
import io.arangomcp.access.write.OwnKeys;
import io.arangomcp.access.write.WriteScope;
import io.arangomcp.access.write.Writer;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
  private final Writer writer;
  private final Rights rights;
  private final Supplier<Map<String, String>> restoredRevisions = new Lazy<>(this::findRestored);

  /** Refuses at once what the access rules forbid. */
  public Undo(UndoLog log, UndoLog.Change change, Writer writer) {
    this.log = log;
    this.change = change;
    this.writer = writer;
    this.rights = writer.channel().rights();
    rights.require(Right.READ);
    if (!UndoLog.isVisible(rights, change)) {
      throw log.missing(change.id());
    }
    rights.require(kinds().stream().map(Undo::rightFor).toArray(Right[]::new));
  }

  /** The kinds of write that it takes back. */
  public Set<DocumentChange.Kind> kinds() {
    Set<DocumentChange.Kind> kinds = EnumSet.allOf(DocumentChange.Kind.class);
    kinds.removeIf(kind -> change.summary().path(kind.label()).asLong() == 0);
    return kinds;
  }

  /** To undo an insert is to delete. */
  public static Right rightFor(DocumentChange.Kind undone) {
    return switch (undone) {
      case INSERTED -> Right.DELETE;
      case UPDATED -> Right.UPDATE;
      case REMOVED -> Right.INSERT;
    };
  }

  /** Gives the counts of what the undo itself inserted, updated and removed. */
  public Counts run() {
    List<DocumentChange> documents =
        log.documents(change.id()).orElseThrow(() -> log.missing(change.id()));
    writer.terms().tally().undoes(change.id());
    return writer.write(
        Locks.of(List.of(), byCollection(documents).keySet(), List.of()),
        Json.object(),
        scope -> {
          Map<String, String> current = currentRevisions(scope.writer().channel(), documents);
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
          return scope.changes().counts();
        });
  }

  /**
   * Documents that have traded unique values cannot go back one at a time, in any order. Those are
   * all taken out first.
   */
  private List<Written> replace(
      WriteScope scope, CollectionName collection, List<ObjectNode> items) {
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
        || !rights.has(Right.DELETE)
        || !rights.has(Right.INSERT)
        || !OwnKeys.takesKeys(writer.channel(), collection)) {
      return outcomes;
    }
    scope.remove(collection, blocked, DocumentOptions.DEFAULT).forEach(Written::orThrow);
    blocked.forEach(item -> item.remove("_rev"));
    return scope.insert(collection, blocked, DocumentOptions.DEFAULT);
  }

  private Map<String, String> currentRevisions(Channel within, List<DocumentChange> documents) {
    Map<String, String> revisions = new HashMap<>();
    byCollection(documents)
        .forEach(
            (collection, changes) ->
                within
                    .documents(collection, changes.stream().map(DocumentChange::key).toList())
                    .stream()
                    .map(Written::document)
                    .filter(JsonNode::isObject)
                    .forEach(
                        found ->
                            revisions.put(
                                found.path("_id").asText(), found.path("_rev").asText())));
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
    log.list(writer.channel().caller(), rights).stream()
        .filter(other -> other.summary().has("undoes"))
        .flatMap(undo -> log.documents(undo.id()).orElse(List.of()).stream())
        .filter(each -> each.sameAs() != null)
        .forEach(
            each -> restored.put(each.id() + " " + each.revision(), requireNonNull(each.sameAs())));
    return restored;
  }

  private void putBack(
      List<DocumentChange> documents,
      String kind,
      Map<String, String> current,
      BiFunction<CollectionName, List<ObjectNode>, List<Written>> write) {
    byCollection(
            documents.reversed().stream().filter(each -> each.kind().label().equals(kind)).toList())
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
              write.apply(collection, items).forEach(Written::orThrow);
            });
  }

  private Map<CollectionName, List<DocumentChange>> byCollection(List<DocumentChange> documents) {
    return documents.stream()
        .collect(
            groupingBy(
                each -> rights.collection(each.collection()),
                LinkedHashMap::new,
                Collectors.toList()));
  }
}
