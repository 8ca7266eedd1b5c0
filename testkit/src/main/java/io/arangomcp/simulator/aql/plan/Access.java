package io.arangomcp.simulator.aql.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.search.View;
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
  private Optional<View> inverted = Optional.empty();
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
    if (indexes.stream().anyMatch(index -> index.path("type").asText().startsWith("geo"))
        && loop.following().stream().anyMatch(statement -> statement.contains(Access::isGeo))) {
      throw SimulatedError.notImplemented("a query that a geo index could serve");
    }
    this.vector =
        VectorSearch.find(loop, indexes, context).filter(_ -> rules.apply("use-vector-index"));
    if (vector.isPresent()) {
      replacedSort = vector.get().sort();
      return;
    }
    if (rules.allows("use-indexes")) {
      chooseInverted(block.get(position).child(1).name(), hints, context);
      if (lookups.isEmpty()) {
        chooseForFilters(hints);
      }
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

  /** The View of the inverted index in use, whose idea of a match differs from FILTER's. */
  public Optional<View> inverted() {
    return inverted;
  }

  /** What is left of a FILTER's condition once the indexes have done their part. */
  Node remainder(Node filter) {
    return Node.allOf(loop.parts(filter).stream().filter(part -> !served.contains(part)).toList());
  }

  LoopOutlook loop() {
    return loop;
  }

  Node replacedSort() {
    return replacedSort;
  }

  private static boolean isGeo(Node node) {
    return node.is(NodeType.CALL) && node.name().matches("GEO_.*|DISTANCE");
  }

  /** An inverted index is used only if a hint names it. */
  private void chooseInverted(String collection, List<String> hints, QueryContext context) {
    for (JsonNode index : indexes) {
      String name = index.path("name").asText();
      if (!index.path("type").asText().equals("inverted") || !hints.contains(name)) {
        continue;
      }
      if (loop.sort().isPresent() && !index.at("/primarySort/fields").isEmpty()) {
        throw SimulatedError.notImplemented("SORT through an inverted index");
      }
      View view = View.ofIndex(collection, name, context.data());
      loop.conditions().stream()
          .filter(new InvertedFilter(view, loop)::answers)
          .forEach(served::add);
      if (!served.isEmpty()) {
        inverted = Optional.of(view);
        lookups.add(IndexLookup.opaque(index, served));
        return;
      }
    }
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
