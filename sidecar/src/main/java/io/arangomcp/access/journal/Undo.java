package io.arangomcp.access.journal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.channel.Channel;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.access.channel.Written;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Right;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.access.write.DocumentChange;
import io.arangomcp.access.write.DocumentChange.Kind;
import io.arangomcp.access.write.DocumentOptions;
import io.arangomcp.access.write.Tally;
import io.arangomcp.access.write.WriteScope;
import io.arangomcp.access.write.Writer;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts the documents of one change back, as an ordinary write of its caller.
 *
 * <p>A document is put back only if it still is as the change left it: by revision, or else by
 * content, which is what lets changes be taken back one after another. It is one transaction unless
 * the change is too large for that, or dropped a collection. Then every document is checked first
 * and put back in batches, and a repeated undo goes on where one has stopped.
 */
public final class Undo {
  /** Well within the 128 MB that the oldest supported server lets a stream transaction hold. */
  private static final long MOST_BYTES_AT_ONCE = 64L << 20;

  private static final int MOST_NAMED = 20;

  /** In this order, a value that must be unique is given up before it is taken. */
  private static final List<Kind> ORDER = List.of(Kind.INSERTED, Kind.UPDATED, Kind.REMOVED);

  /** A document that is to go back, and what is stored now. */
  private record Due(DocumentChange change, JsonNode stored) {
    ObjectNode earlier() {
      ObjectNode item = Json.object("_key", change.key());
      if (change.before() instanceof ObjectNode before) {
        item.setAll(before);
      }
      item.remove(List.of("_id", "_rev"));
      return stored.isObject() ? item.set("_rev", stored.get("_rev")) : item;
    }
  }

  private final Journal journal;
  private final Change change;
  private final Writer writer;
  private final Rights rights;
  private final Targets targets;
  private final boolean skipsConflicts;
  private final boolean inBatches;
  private final Supplier<ChangedDocuments> documents;
  private final Set<String> clashing = new HashSet<>();
  private final Set<String> takenOut = new HashSet<>();
  private final Set<String> recomputed = new TreeSet<>();
  private EditedSince edited = new EditedSince();

  /** Refuses at once what the access rules forbid, and a change that is undone already. */
  public Undo(Journal journal, Change change, Writer writer, boolean skipsConflicts) {
    this.journal = journal;
    this.change = change;
    this.writer = writer;
    this.rights = writer.channel().rights();
    this.targets = new Targets(journal, change, writer);
    this.skipsConflicts = skipsConflicts;
    this.inBatches =
        change.dropped().isPresent() || change.field("plain").asLong() > MOST_BYTES_AT_ONCE;
    this.documents = new Lazy<>(() -> journal.documents(change));
    if (change.isPreview()) {
      throw Failure.ofTool(change.id() + " is a preview, which changed nothing.");
    }
    rights.require(kinds().stream().map(Undo::rightFor).toArray(Right[]::new));
    change.dropped().ifPresent(_ -> rights.require(Right.SCHEMA));
    change
        .undoneBy()
        .ifPresent(
            undo -> {
              throw new Failure(
                      FailureCode.UNDO_CONFLICT,
                      "The change is undone already, by %s, so nothing was changed. To make it again, undo that."
                          .formatted(undo))
                  .with("undone_by", undo);
            });
  }

  /** The kinds of write that it takes back. */
  public Set<Kind> kinds() {
    Set<Kind> kinds = EnumSet.allOf(Kind.class);
    kinds.removeIf(kind -> change.count(kind) == 0);
    return kinds;
  }

  public Change change() {
    return change;
  }

  /** To undo an insert is to delete. */
  public static Right rightFor(Kind undone) {
    return switch (undone) {
      case INSERTED -> Right.DELETE;
      case UPDATED -> Right.UPDATE;
      case REMOVED -> Right.INSERT;
    };
  }

  /**
   * Gives the counts of what the undo itself wrote, what it skipped, and what is not exact.
   *
   * @param progress is told how many more documents are dealt with
   */
  public ObjectNode run(IntConsumer progress) {
    targets.requireSame();
    Tally tally = writer.terms().tally();
    tally.undoes(change.id());
    Optional<String> migration = MigrationRun.halt(journal, change, writer.isRehearsing());
    try {
      putBack(progress);
    } finally {
      if (!tally.isEmpty()) {
        migration.ifPresent(run -> MigrationRun.abandon(journal, run));
      }
    }
    return conclude(tally);
  }

  private void putBack(IntConsumer progress) {
    if (!inBatches) {
      putBackAtOnce(progress);
    } else if (writer.isRehearsing()) {
      writer.showInPreview(
          Json.object(
              "would_break",
              "It works in batches, and unique indexes were not tried. One that refuses a document stops it there."));
      writer.foresee(note -> check(batch -> batch.stream().map(Undo::foreseen).forEach(note)));
    } else {
      AtomicLong due = new AtomicLong();
      check(batch -> due.addAndGet(batch.size()));
      writer.terms().requireWithinCap(due.get());
      edited = new EditedSince();
      writer.terms().expectDistinctBatches();
      change.dropped().ifPresent(targets::recreate);
      putBackAll(writer, progress);
      change.dropped().ifPresent(targets::complete);
    }
  }

  /**
   * Only trying shows whose earlier unique value another document has taken, so then it starts
   * again.
   */
  private void putBackAtOnce(IntConsumer progress) {
    while (true) {
      int known = clashing.size();
      try {
        writer.write(
            locks(change.collections()),
            Json.object(),
            scope -> putBackAll(scope.writer(), known == 0 ? progress : _ -> {}));
        return;
      } catch (Failure e) {
        if (!skipsConflicts || clashing.size() == known) {
          throw e;
        }
        edited = new EditedSince();
        takenOut.clear();
      }
    }
  }

  private ObjectNode conclude(Tally tally) {
    ObjectNode remarks =
        edited
            .toJson()
            .setAll(
                Json.objectWithoutNulls(
                    "recomputed_fields",
                    recomputed.isEmpty() ? null : recomputed,
                    "restored_collection",
                    change.dropped().orElse(null)));
    writer.showInPreview(remarks);
    if (!writer.isRehearsing() && (!tally.isEmpty() || edited.count() == 0)) {
      markUndone(tally.recording().changeId().orElse("an undo that left no record"));
    }
    return tally.changes().counts().toJson().setAll(remarks);
  }

  private void markUndone(String by) {
    try {
      // An import that is still running has written more since, and that is still to be undone.
      if (journal.stored(change.id()).filter(now -> now.chunks() > change.chunks()).isEmpty()) {
        journal.markUndone(change.id(), by);
      }
    } catch (Failure _) {
      // The undo stands, and a second one would find that the documents have changed.
    }
  }

  private static DocumentChange foreseen(Due due) {
    DocumentChange made = due.change();
    return new DocumentChange(
        made.collection(),
        made.key(),
        due.stored().path("_rev").textValue(),
        made.oldRevision(),
        due.stored(),
        made.before());
  }

  private void check(Consumer<List<Due>> action) {
    forEachBatch(_ -> true, batch -> action.accept(due(writer.channel(), batch)));
    requireNoConflict();
  }

  /** The last first, and each batch of one collection. */
  private void forEachBatch(
      Predicate<DocumentChange> wanted, Consumer<List<DocumentChange>> action) {
    for (int number = change.chunks() - 1; number >= 0; number--) {
      writer.channel().deadline().check();
      ChangedDocuments.byCollection(
              documents.get().chunk(number).reversed().stream().filter(wanted).toList())
          .forEach(action);
    }
  }

  private boolean putBackAll(Writer within, IntConsumer progress) {
    for (Kind kind : ORDER) {
      if (change.count(kind) > 0 || change.field("repeats").asBoolean()) {
        forEachBatch(
            each -> each.kind() == kind,
            batch -> {
              within.write(
                  locks(List.of(batch.getFirst().collection())),
                  Json.object(),
                  scope -> putBack(scope, kind, batch));
              progress.accept(batch.size());
            });
      }
    }
    requireNoConflict();
    if (!takenOut.isEmpty()) {
      forEachBatch(
          each -> takenOut.contains(each.id()),
          batch -> within.write(locks(List.of()), Json.object(), scope -> reinsert(scope, batch)));
    }
    return true;
  }

  private boolean putBack(WriteScope scope, Kind kind, List<DocumentChange> batch) {
    List<Due> due = due(scope.writer().channel(), batch);
    if (inBatches) {
      requireNoConflict();
    }
    // Past a conflict, the others are only looked for.
    if (due.isEmpty() || (edited.count() > 0 && !skipsConflicts)) {
      return false;
    }
    CollectionName collection = rights.collection(batch.getFirst().collection());
    if (kind == Kind.INSERTED) {
      remove(scope, collection, due);
      return true;
    }
    List<Due> blocked = store(scope, collection, due, kind == Kind.UPDATED);
    // Documents that have traded unique values cannot go back one at a time, in any order.
    remove(scope, collection, blocked);
    if (inBatches) {
      return blocked.isEmpty() || reinsert(scope, blocked.stream().map(Due::change).toList());
    }
    blocked.forEach(each -> takenOut.add(each.change().id()));
    return true;
  }

  private static void remove(WriteScope scope, CollectionName collection, List<Due> due) {
    scope
        .remove(
            collection,
            due.stream().map(each -> each.earlier().retain("_key", "_rev")).toList(),
            DocumentOptions.DEFAULT)
        .forEach(Written::orThrow);
  }

  private boolean reinsert(WriteScope scope, List<DocumentChange> batch) {
    List<Due> due = batch.stream().map(each -> new Due(each, MissingNode.getInstance())).toList();
    return store(scope, rights.collection(batch.getFirst().collection()), due, false).isEmpty();
  }

  /** Gives those that a unique index has blocked, if they can be taken out and inserted again. */
  private List<Due> store(
      WriteScope scope, CollectionName collection, List<Due> due, boolean exist) {
    String name = collection.toString();
    List<Written> outcomes =
        scope.putBack(
            collection,
            due.stream().map(Due::earlier).toList(),
            exist,
            targets.hasSameSchema(name));
    boolean mayTakeOut =
        exist
            && rights.has(Right.DELETE)
            && rights.has(Right.INSERT)
            && targets.facts(name).takesKeys();
    List<String> computed = targets.facts(name).computedFields();
    List<Due> blocked = new ArrayList<>();
    for (int i = 0; i < due.size(); i++) {
      if (mayTakeOut && outcomes.get(i).errorNumber() == ErrorNumbers.UNIQUE_CONSTRAINT_VIOLATED) {
        blocked.add(due.get(i));
        continue;
      }
      String id = due.get(i).change().id();
      if (skipsConflicts
          && outcomes.get(i).errorNumber() == ErrorNumbers.UNIQUE_CONSTRAINT_VIOLATED) {
        if (exist || due.get(i).change().kind() == Kind.REMOVED) {
          edited.add(id);
          continue;
        }
        // It has been taken out, so only an abort leaves it as it was.
        clashing.add(id);
      }
      JsonNode stored = outcomes.get(i).orThrow().reply().path("new");
      for (String field : computed) {
        if (!stored.path(field).equals(requireNonNull(due.get(i).change().before()).path(field))) {
          recomputed.add(name + "." + field);
        }
      }
    }
    return blocked;
  }

  /** Those of the batch that are as the change left them. The others are noted as edited. */
  private List<Due> due(Channel within, List<DocumentChange> batch) {
    List<JsonNode> stored = Settlement.stored(within, batch);
    List<Due> due = new ArrayList<>();
    for (int i = 0; i < batch.size(); i++) {
      DocumentChange each = batch.get(i);
      if (!documents.get().wasEditedBetween(each)
          && !clashing.contains(each.id())
          && isVersion(stored.get(i), each, each.revision(), each.after())) {
        due.add(new Due(each, stored.get(i)));
      } else if (!(inBatches
          && isVersion(stored.get(i), each, each.oldRevision(), each.before()))) {
        edited.add(each.id());
      }
    }
    return due;
  }

  /** An undo gives old content a new revision, and its computed fields new values. */
  private boolean isVersion(
      JsonNode stored, DocumentChange of, @Nullable String revision, @Nullable JsonNode content) {
    if (revision == null || !stored.isObject()) {
      return revision == null && !stored.isObject();
    }
    return revision.equals(stored.path("_rev").textValue())
        || (content != null
            && FieldChange.differing(content, stored).stream()
                .allMatch(
                    field ->
                        FieldChange.HEADER.contains(field)
                            || targets.facts(of.collection()).alwaysComputes(field)));
  }

  private void requireNoConflict() {
    if (edited.count() == 0 || skipsConflicts) {
      return;
    }
    List<String> named = edited.first(MOST_NAMED);
    throw new Failure(
            FailureCode.UNDO_CONFLICT,
            "The change was not undone, because these documents have changed since: %s%s. Undo later changes first, or give on_conflict \"skip\" to put back all the others."
                .formatted(
                    named.stream().map(Json::quote).collect(Collectors.joining(", ")),
                    edited.count() > MOST_NAMED
                        ? " and " + (edited.count() - MOST_NAMED) + " more"
                        : ""))
        .with("changed_since", named)
        .with("changed_count", edited.count());
  }

  private Locks locks(Collection<String> collections) {
    return Locks.of(List.of(), rights.collections(collections), List.of());
  }
}
