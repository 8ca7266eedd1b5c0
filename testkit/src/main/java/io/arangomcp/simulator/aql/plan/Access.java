package io.arangomcp.simulator.aql.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * How one loop reads its collection: in full, through indexes (one per ORed branch), or by vector.
 */
public final class Access {
  private final LoopOutlook loop;
  private final List<JsonNode> indexes;
  private final List<IndexLookup> lookups = new ArrayList<>();
  private final List<Node> served = new ArrayList<>();
  private final Optional<VectorSearch> vector;
  private Node replacedSort = Node.NOTHING;

  Access(List<Node> block, int position, Rules rules, QueryContext context) {
    JsonNode options = block.get(position).child(2).value();
    List<String> hints = Json.strings(options.path("indexHint"));
    boolean forced = !hints.isEmpty() && options.path("forceIndexHint").asBoolean();
    this.loop = new LoopOutlook(block, position);
    this.indexes =
        context.collection(block.get(position).child(1).name()).indexes().stream()
            .filter(
                index ->
                    !options.path("disableIndex").asBoolean()
                        && (!forced || hints.contains(index.path("name").asText())))
            .toList();
    if (indexes.stream()
        .anyMatch(
            index ->
                index.path("type").asText().equals("inverted")
                    && hints.contains(index.path("name").asText()))) {
      throw SimulatedError.notImplemented("FILTER through an inverted index");
    }
    this.vector =
        VectorSearch.find(loop, indexes, context).filter(_ -> rules.apply("use-vector-index"));
    if (vector.isPresent()) {
      replacedSort = vector.get().sort();
      return;
    }
    if (rules.allows("use-indexes")) {
      chooseForFilters(hints);
    }
    if (!lookups.isEmpty()) {
      rules.apply("use-indexes");
    }
    chooseForSort(rules);
    if (forced && lookups.isEmpty()) {
      throw ErrorCode.QUERY_FORCED_INDEX_HINT_UNUSABLE.withMessage(
          "could not use index hint to serve query; " + options.path("indexHint"));
    }
  }

  public List<IndexLookup> lookups() {
    return lookups;
  }

  /** The conditions that every document from the indexes meets. */
  public List<Node> served() {
    return served;
  }

  public Optional<VectorSearch> vector() {
    return vector;
  }

  LoopOutlook loop() {
    return loop;
  }

  Node replacedSort() {
    return replacedSort;
  }

  private void chooseForFilters(List<String> hints) {
    best(loop.conditions(), hints)
        .ifPresent(
            lookup -> {
              lookups.add(lookup);
              lookup.comparisons().forEach(comparison -> served.add(comparison.condition()));
            });
    for (Node condition : loop.conditions()) {
      List<Node> branches = condition.operands(NodeType.OR);
      List<IndexLookup> found =
          branches.stream()
              .flatMap(branch -> best(branch.operands(NodeType.AND), hints).stream())
              .toList();
      if (lookups.isEmpty() && found.size() == branches.size()) {
        lookups.addAll(found);
        served.add(condition);
      }
    }
  }

  private Optional<IndexLookup> best(List<Node> conditions, List<String> hints) {
    return IndexLookup.candidates(indexes, conditions, loop).stream()
        .filter(lookup -> !lookup.comparisons().isEmpty())
        .min(Comparator.comparing(lookup -> !hints.contains(lookup.index().path("name").asText())));
  }

  private void chooseForSort(Rules rules) {
    List<Node> keys = loop.sort().isPresent() ? loop.sort().child(0).children() : List.of();
    if (keys.stream().map(key -> key.child(1)).distinct().count() != 1 || lookups.size() > 1) {
      return;
    }
    List<String> paths = keys.stream().map(key -> loop.path(key.child(0))).toList();
    Optional<IndexLookup> sorting =
        (lookups.isEmpty() ? IndexLookup.candidates(indexes, List.of(), loop) : lookups)
            .stream().filter(lookup -> lookup.sorts(paths)).findFirst();
    if (sorting.isPresent() && rules.apply("use-index-for-sort")) {
      lookups.clear();
      lookups.add(sorting.get());
      replacedSort = loop.sort();
    }
  }
}
