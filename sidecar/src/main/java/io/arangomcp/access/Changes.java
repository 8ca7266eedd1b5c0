package io.arangomcp.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What some writes in one database add up to. Previews, caps and undo all read this.
 *
 * <p>A known document counts once however often it is written. A query's writes are only a number.
 * Memory is bounded: past {@link #MOST_BYTES} the earlier contents are let go, and past {@link
 * #MOST_DOCUMENTS} further documents are only counted. Either way the writes can no longer be
 * undone.
 */
final class Changes {
  static final int MOST_DOCUMENTS = 10_000;
  static final int MOST_BYTES = 2_000_000;

  private final Map<String, DocumentChange> documents = new LinkedHashMap<>();

  /**
   * ArangoDB gives one figure for a query, so one that writes several collections names them all.
   */
  private final Map<List<String>, Long> counted = new LinkedHashMap<>();

  private final ChangeSample sample = new ChangeSample();
  private final Set<String> removedFrom = new HashSet<>();
  private long bytes;
  private @Nullable String irreversible;

  /** With {@code after}, the new document, it may be shown in the sample. */
  void add(DocumentChange change, @Nullable JsonNode after) {
    DocumentChange earlier = documents.get(change.id());
    if (earlier == null && documents.size() == MOST_DOCUMENTS) {
      count(List.of(change.collection()), 1, "it changed more than 10,000 documents");
      return;
    }
    DocumentChange net = earlier == null ? change : earlier.then(change);
    if (net.oldRevision() == null && net.revision() == null) {
      documents.remove(net.id());
      sample.forget(net.id());
      return;
    }
    sample.offer(net, after);
    documents.put(net.id(), irreversible == null ? net : net.withoutContent());
    if (earlier == null && irreversible == null && change.before() != null) {
      bytes += Json.bytes(change.before()).length;
      if (bytes > MOST_BYTES) {
        cannotBeUndone("the earlier documents are larger than 2 MB");
      }
    }
  }

  /**
   * Adds an operation's own account: {@code {old, new}} for each write in turn, null where there is
   * no document. With {@code cut}, they have only {@code _id} and {@code _rev}.
   */
  void addReported(JsonNode writes) {
    for (JsonNode write : writes) {
      JsonNode before = write.path("old").isObject() ? write.get("old") : null;
      JsonNode after = write.path("new").isObject() ? write.get("new") : null;
      String[] id = write.path(after == null ? "old" : "new").path("_id").asText().split("/", 2);
      boolean cut = write.path("cut").asBoolean();
      if (cut) {
        cannotBeUndone("its documents are too large to keep");
        sample.forget(id[0] + "/" + id[1]);
      }
      add(
          new DocumentChange(
              id[0],
              id[1],
              write.at("/old/_rev").textValue(),
              write.at("/new/_rev").textValue(),
              cut ? null : before,
              null),
          cut ? null : after);
    }
  }

  /** Adds writes whose documents are not known. */
  void count(Collection<String> collections, long number, String whyUnknown) {
    if (number > 0) {
      counted.merge(collections.stream().sorted().toList(), number, Long::sum);
      cannotBeUndone(whyUnknown);
    }
  }

  /** True once for each collection, so that what follows from a removal is looked up once. */
  boolean isFirstRemovalIn(String collection) {
    return removedFrom.add(collection);
  }

  void cannotBeUndone(String because) {
    if (irreversible == null) {
      irreversible = because;
      documents.replaceAll((_, change) -> change.withoutContent());
    }
  }

  void addAll(Changes later) {
    sample.addAll(later.sample);
    later.documents.values().forEach(change -> add(change, null));
    later.counted.forEach((collections, number) -> counted.merge(collections, number, Long::sum));
    later.irreversible().ifPresent(this::cannotBeUndone);
  }

  /** Notes that the document now has the content that it had at that revision. */
  void restored(String id, @Nullable String earlierRevision) {
    documents.computeIfPresent(id, (_, change) -> change.restoring(earlierRevision));
  }

  long total() {
    return documents.size() + counted.values().stream().mapToLong(Long::longValue).sum();
  }

  Collection<DocumentChange> documents() {
    return documents.values();
  }

  /** Why the writes cannot be undone, if so. */
  Optional<String> irreversible() {
    return Optional.ofNullable(irreversible);
  }

  ChangeSample sample() {
    return sample;
  }

  /**
   * {@code total}, and the count for each of the {@code collections}. Writes that cannot be told
   * apart stand under {@code shared}, if there are any.
   */
  ObjectNode counts() {
    Map<List<String>, Long> all = new LinkedHashMap<>(counted);
    documents.values().forEach(change -> all.merge(List.of(change.collection()), 1L, Long::sum));
    ObjectNode each = Json.object();
    ObjectNode json = Json.object("total", total(), "collections", each);
    all.forEach(
        (collections, number) -> {
          if (collections.size() == 1) {
            each.put(collections.getFirst(), number);
          } else {
            json.withArrayProperty("shared")
                .add(Json.object("collections", collections, "total", number));
          }
        });
    return json;
  }

  /** The counts, with how many were inserted, updated and removed if every document is known. */
  ObjectNode summary() {
    ObjectNode summary = counts();
    if (counted.isEmpty()) {
      for (String kind : List.of("inserted", "updated", "removed")) {
        summary.put(
            kind, documents().stream().filter(change -> change.kind().equals(kind)).count());
      }
    }
    return summary;
  }

  /** The earlier revision of each known document that had one, by id. */
  Map<String, String> oldRevisions() {
    Map<String, String> revisions = new TreeMap<>();
    documents.forEach(
        (id, change) -> {
          if (change.oldRevision() != null) {
            revisions.put(id, change.oldRevision());
          }
        });
    return revisions;
  }

  /**
   * Equal for two runs that change the same revisions of the same documents, and as many others.
   * New keys and revisions are left out, since they differ from run to run.
   */
  String fingerprint() {
    List<String> lines = new ArrayList<>();
    counted.forEach((collections, number) -> lines.add(Json.array(collections) + " " + number));
    for (DocumentChange change : documents()) {
      lines.add(
          change.kind()
              + " "
              + (change.oldRevision() == null
                  ? change.collection()
                  : change.id() + " " + change.oldRevision()));
    }
    lines.sort(null);
    return Texts.sha256(String.join("\n", lines).getBytes(UTF_8));
  }

  ObjectNode save() {
    return Json.objectWithoutNulls(
        "documents", documents().stream().map(DocumentChange::save).toList(),
        "counted",
            counted.entrySet().stream()
                .map(each -> Json.object("collections", each.getKey(), "number", each.getValue()))
                .toList(),
        "sample", sample.toJson(),
        "bytes", bytes,
        "irreversible", irreversible);
  }

  static Changes restore(JsonNode saved) {
    Changes changes = new Changes();
    for (JsonNode document : saved.path("documents")) {
      DocumentChange change = DocumentChange.restore(document);
      changes.documents.put(change.id(), change);
    }
    for (JsonNode each : saved.path("counted")) {
      changes.counted.put(Json.strings(each.path("collections")), each.path("number").asLong());
    }
    changes.sample.restore(saved.path("sample"));
    changes.bytes = saved.path("bytes").asLong();
    changes.irreversible = saved.path("irreversible").textValue();
    return changes;
  }
}
