package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/**
 * A collection's documents at one moment, immutable. Rows are in the order of their last write, as
 * in RocksDB. {@code edges} is keyed by attribute and vertex id; {@code owners} maps each entry of
 * the unique indexes to the key of the document that holds it. {@code revision} is that of the
 * write committed last, which need not be the highest.
 */
record Contents(
    TreePMap<Long, JsonNode> rows,
    PMap<String, Row> primary,
    PMap<String, TreePMap<Long, JsonNode>> edges,
    List<ObjectNode> uniqueIndexes,
    PMap<String, String> owners,
    long revision) {
  static final Contents EMPTY =
      new Contents(
          TreePMap.empty(),
          HashTreePMap.empty(),
          HashTreePMap.empty(),
          List.of(),
          HashTreePMap.empty(),
          0);
  private static final List<String> ENDS = List.of("_from", "_to");

  record Row(long revision, ObjectNode document) {}

  /** Stores the document under the key, or removes the key if there is no document. */
  record Write(String key, long revision, @Nullable ObjectNode document) {}

  /** Zero if there is no such document. */
  long revisionOf(String key) {
    Row row = primary.get(key);
    return row == null ? 0 : row.revision();
  }

  List<JsonNode> edges(String attribute, String vertexId) {
    return List.copyOf(edges.getOrDefault(attribute + vertexId, TreePMap.empty()).values());
  }

  Contents apply(Write write) {
    Row old = primary.get(write.key());
    Contents changed = old == null ? this : link(write.key(), old, false, write.revision());
    ObjectNode document = write.document();
    return document == null
        ? changed
        : changed.link(write.key(), new Row(write.revision(), document), true, write.revision());
  }

  /** Rebuilds the unique entries, failing if two documents share one. */
  Contents withUniqueIndexes(List<ObjectNode> indexes) {
    PMap<String, String> rebuilt = HashTreePMap.empty();
    for (ObjectNode index : indexes) {
      for (JsonNode document : rows.values()) {
        for (String entry : IndexEntries.of(index, document)) {
          String owner = rebuilt.get(entry);
          if (owner != null) {
            throw IndexEntries.violation(index, owner);
          }
          rebuilt = rebuilt.plus(entry, document.path("_key").asText());
        }
      }
    }
    return new Contents(rows, primary, edges, indexes, rebuilt, revision);
  }

  /** Adds the row to every structure, or takes it out of them all. */
  private Contents link(String key, Row row, boolean add, long newRevision) {
    PMap<String, TreePMap<Long, JsonNode>> newEdges = edges;
    for (String end : ENDS) {
      if (row.document().path(end).isTextual()) {
        String vertex = end + row.document().path(end).asText();
        TreePMap<Long, JsonNode> incident =
            link(newEdges.getOrDefault(vertex, TreePMap.empty()), row, add);
        newEdges = incident.isEmpty() ? newEdges.minus(vertex) : newEdges.plus(vertex, incident);
      }
    }
    PMap<String, String> newOwners = owners;
    for (ObjectNode index : uniqueIndexes) {
      for (String entry : IndexEntries.of(index, row.document())) {
        newOwners = add ? newOwners.plus(entry, key) : newOwners.minus(entry);
      }
    }
    return new Contents(
        link(rows, row, add),
        add ? primary.plus(key, row) : primary.minus(key),
        newEdges,
        uniqueIndexes,
        newOwners,
        newRevision);
  }

  private static TreePMap<Long, JsonNode> link(
      TreePMap<Long, JsonNode> ordered, Row row, boolean add) {
    return add ? ordered.plus(row.revision(), row.document()) : ordered.minus(row.revision());
  }
}
