package io.arangomcp.access.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What some writes in one database add up to. Previews, caps and undo all read this.
 *
 * <p>A known document counts once however often it is written. Other writes are only a number.
 * Memory is bounded: past {@link #MOST_BYTES} the earlier contents are let go, and past {@link
 * #MOST_DOCUMENTS} further documents are only counted. Either way the writes can no longer be
 * undone.
 */
public final class Changes {
  static final int MOST_DOCUMENTS = 10_000;
  static final int MOST_BYTES = 2_000_000;

  private final Map<String, DocumentChange> documents = new LinkedHashMap<>();

  /**
   * ArangoDB gives one figure for a query, so one that writes several collections names them all.
   */
  private final Map<List<String>, Long> counted = new LinkedHashMap<>();

  private final ChangeSample sample = new ChangeSample();
  private final Steps steps = new Steps();
  private final Set<String> removedFrom = new HashSet<>();
  private long bytes;
  private boolean countedMayDestroy;
  private boolean lostTrack;
  private @Nullable String irreversible;

  /** With {@code after}, the new document, it may be shown in the sample. */
  void add(DocumentChange change, @Nullable JsonNode after) {
    DocumentChange earlier = documents.get(change.id());
    if (earlier == null && documents.size() == MOST_DOCUMENTS) {
      count(
          List.of(change.collection()),
          1,
          change.kind() != DocumentChange.Kind.INSERTED,
          "it changed more than 10,000 documents");
      return;
    }
    steps.count(change.kind().label(), List.of(change.collection()), 1);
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

  /** Adds writes whose documents are not known. */
  void count(Collection<String> collections, long number, boolean mayDestroy, String whyUnknown) {
    if (number > 0) {
      counted.merge(collections.stream().sorted().toList(), number, Long::sum);
      countedMayDestroy |= mayDestroy;
      steps.count("changed", collections, number);
      cannotBeUndone(whyUnknown);
    }
  }

  /** Notes that there may be writes which are neither known nor counted. */
  void loseTrack() {
    countedMayDestroy = true;
    lostTrack = true;
    cannotBeUndone("a query in it failed, perhaps after some of its writes");
  }

  boolean hasLostTrack() {
    return lostTrack;
  }

  boolean knows(String id) {
    return documents.containsKey(id);
  }

  /** The kinds of change among them that lose what was stored. */
  public Set<DocumentChange.Kind> destructiveKinds() {
    Set<DocumentChange.Kind> kinds = EnumSet.noneOf(DocumentChange.Kind.class);
    documents.values().forEach(change -> kinds.add(change.kind()));
    kinds.remove(DocumentChange.Kind.INSERTED);
    if (countedMayDestroy) {
      kinds.add(DocumentChange.Kind.UPDATED);
    }
    return kinds;
  }

  /** Why these and the earlier writes of their call could not be undone together, if so. */
  Optional<String> irreversibleAfter(Changes earlier) {
    boolean tooMuch =
        bytes + earlier.bytes > MOST_BYTES || total() + earlier.total() > MOST_DOCUMENTS;
    return irreversible()
        .or(earlier::irreversible)
        .or(() -> Optional.of("the call changed more than can be kept").filter(_ -> tooMuch));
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
    countedMayDestroy |= later.countedMayDestroy;
    later.irreversible().ifPresent(this::cannotBeUndone);
  }

  /** Notes that the document now has the content that it had at that revision. */
  public void restored(String id, @Nullable String earlierRevision) {
    documents.computeIfPresent(id, (_, change) -> change.restoring(earlierRevision));
  }

  public long total() {
    return documents.size() + counted.values().stream().mapToLong(Long::longValue).sum();
  }

  public Collection<DocumentChange> documents() {
    return documents.values();
  }

  /** Why the writes cannot be undone, if so. */
  public Optional<String> irreversible() {
    return Optional.ofNullable(irreversible);
  }

  ChangeSample sample() {
    return sample;
  }

  Steps steps() {
    return steps;
  }

  public Counts counts() {
    Map<List<String>, Long> collections = new LinkedHashMap<>(counted);
    Map<DocumentChange.Kind, Long> kinds = new EnumMap<>(DocumentChange.Kind.class);
    Stream.of(DocumentChange.Kind.values()).forEach(kind -> kinds.put(kind, 0L));
    for (DocumentChange change : documents()) {
      collections.merge(List.of(change.collection()), 1L, Long::sum);
      kinds.merge(change.kind(), 1L, Long::sum);
    }
    return new Counts(collections, counted.isEmpty() ? kinds : Map.of());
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
          change.kind().label()
              + " "
              + (change.oldRevision() == null
                  ? change.collection()
                  : change.id() + " " + change.oldRevision()));
    }
    lines.sort(null);
    return Texts.sha256(String.join("\n", lines).getBytes(UTF_8));
  }

  String fingerprintWith(Loss loss) {
    return Texts.sha256((Json.text(loss.toJson()) + fingerprint()).getBytes(UTF_8));
  }

  public ObjectNode save() {
    return Json.objectWithoutNulls(
        "documents", documents().stream().map(DocumentChange::save).toList(),
        "counted",
            counted.entrySet().stream()
                .map(each -> Json.object("collections", each.getKey(), "number", each.getValue()))
                .toList(),
        "sample", sample.toJson(),
        "steps", steps.all().stream().map(Steps.Step::toJson).toList(),
        "bytes", bytes,
        "irreversible", irreversible);
  }

  public static Changes restore(JsonNode saved) {
    Changes changes = new Changes();
    for (JsonNode document : saved.path("documents")) {
      DocumentChange change = DocumentChange.restore(document);
      changes.documents.put(change.id(), change);
    }
    for (JsonNode each : saved.path("counted")) {
      changes.counted.put(Json.strings(each.path("collections")), each.path("number").asLong());
    }
    changes.sample.restore(saved.path("sample"));
    saved.path("steps").forEach(step -> changes.steps.all().add(Steps.Step.of(step)));
    changes.bytes = saved.path("bytes").asLong();
    changes.irreversible = saved.path("irreversible").textValue();
    return changes;
  }
}
