package io.arangomcp.access.journal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.write.DocumentChange;
import io.arangomcp.common.Failure;
import io.arangomcp.state.StateStore.Kind;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads a change of format 1. That kept only the earlier documents, so what a change left is taken
 * from another record that found the document so, if there is one.
 */
final class FirstFormat {
  private FirstFormat() {}

  static List<DocumentChange> documents(Journal journal, Change change) {
    JsonNode saved = saved(journal, change);
    Set<String> wanted = saved.valueStream().map(FirstFormat::leftVersion).collect(toSet());
    Map<String, JsonNode> contents = new HashMap<>();
    journal
        .all(Kind.CHANGE)
        .filter(
            other ->
                other.actor().equals(change.actor()) && other.database().equals(change.database()))
        .filter(other -> !Collections.disjoint(other.collections(), change.collections()))
        .flatMap(
            other ->
                other.isFirstFormat()
                    ? saved(journal, other)
                        .valueStream()
                        .map(each -> DocumentChange.ofFirstFormat(each, null))
                    : IntStream.range(0, other.chunks())
                        .mapToObj(journal.chunksOf(other))
                        .flatMap(List::stream))
        .filter(
            each -> each.before() != null && wanted.contains(each.id() + " " + each.oldRevision()))
        .forEach(
            each ->
                contents.put(each.id() + " " + each.oldRevision(), requireNonNull(each.before())));
    return saved
        .valueStream()
        .map(each -> DocumentChange.ofFirstFormat(each, contents.get(leftVersion(each))))
        .toList();
  }

  /** An undo names the earlier revision whose content it left. */
  private static String leftVersion(JsonNode saved) {
    return "%s/%s %s"
        .formatted(
            saved.path("collection").asText(),
            saved.path("key").asText(),
            saved.path("sameAs").asText(saved.path("revision").asText()));
  }

  private static JsonNode saved(Journal journal, Change change) {
    return change.field("documents").isArray()
        ? change.field("documents")
        : journal
            .store()
            .get(Kind.CHANGE_DOCUMENTS, change.id())
            .orElseThrow(
                () ->
                    Failure.ofTool(
                        "The documents of change " + change.id() + " are no longer kept."))
            .value()
            .path("documents");
  }
}
