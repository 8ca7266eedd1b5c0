package io.arangomcp.simulator.aql.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The use of one index: the comparisons that it answers, on its leading fields. */
public record IndexLookup(JsonNode index, List<Comparison> comparisons, int fixedFields) {
  private static final Set<String> SORTED_TYPES =
      Set.of("primary", "persistent", "hash", "skiplist", "ttl");

  /** {@code path operator operand}, taken from {@code condition}. */
  public record Comparison(Node condition, String path, NodeType operator, Node operand) {
    boolean fixes() {
      return operator == NodeType.EQUAL || operator == NodeType.IN;
    }

    boolean excludesNull() {
      boolean notNull =
          operand.is(NodeType.VALUE)
              && !operand.value().isNull()
              && !ValueOrder.contains(operand.value(), Values.NULL);
      return switch (operator) {
        case GREATER -> true;
        case UNEQUAL -> operand.is(NodeType.VALUE) && operand.value().isNull();
        case EQUAL, IN, AT_LEAST -> notNull;
        default -> false;
      };
    }
  }

  /**
   * Every way in which an index of the list helps with conditions that are ANDed, the best first.
   */
  static List<IndexLookup> candidates(
      List<JsonNode> indexes, List<Node> conditions, LoopOutlook loop) {
    List<Comparison> comparisons =
        conditions.stream().flatMap(condition -> comparison(condition, loop).stream()).toList();
    return indexes.stream()
        .flatMap(index -> fieldLists(index).map(fields -> of(index, fields, comparisons)))
        .flatMap(Optional::stream)
        .sorted(
            Comparator.comparing(IndexLookup::isUnique)
                .thenComparingInt(IndexLookup::fixedFields)
                .thenComparingInt(lookup -> lookup.comparisons().size())
                .reversed())
        .toList();
  }

  /** For an index that answers whole conditions, not comparisons of its fields. */
  static IndexLookup opaque(JsonNode index, List<Node> conditions) {
    return new IndexLookup(
        index,
        conditions.stream()
            .map(each -> new Comparison(each, "", each.type(), Node.NOTHING))
            .toList(),
        0);
  }

  boolean isUnique() {
    return index.path("unique").asBoolean() && fixedFields == index.path("fields").size();
  }

  /** Whether the index yields documents in the order of these attributes. */
  boolean sorts(List<String> paths) {
    List<String> fields = Json.strings(index.path("fields"));
    int constant =
        (int)
            comparisons.stream()
                .takeWhile(comparison -> comparison.operator() == NodeType.EQUAL)
                .count();
    return !paths.isEmpty()
        && SORTED_TYPES.contains(index.path("type").asText())
        && IntStream.rangeClosed(0, constant)
            .anyMatch(skipped -> Collections.indexOfSubList(fields, paths) == skipped);
  }

  private static Stream<List<String>> fieldLists(JsonNode index) {
    return switch (index.path("type").asText()) {
      case "primary" -> Stream.of(List.of("_key"), List.of("_id"));
      case "edge" -> Stream.of(List.of("_from"), List.of("_to"));
      case String type when SORTED_TYPES.contains(type) || isMultiDimensional(index) ->
          Stream.of(Json.strings(index.path("fields")));
      default -> Stream.empty();
    };
  }

  private static Optional<IndexLookup> of(
      JsonNode index, List<String> fields, List<Comparison> all) {
    boolean sparse = index.path("sparse").asBoolean();
    if (sparse
        && !fields.stream()
            .allMatch(
                field ->
                    all.stream()
                        .anyMatch(
                            comparison ->
                                comparison.path().equals(field) && comparison.excludesNull()))) {
      return Optional.empty();
    }
    if (isMultiDimensional(index)) {
      return box(index, fields, all);
    }
    List<Comparison> used = new ArrayList<>();
    for (String field : fields) {
      List<Comparison> onField =
          all.stream().filter(comparison -> comparison.path().equals(field)).toList();
      Optional<Comparison> fixing = onField.stream().filter(Comparison::fixes).findFirst();
      if (fixing.isEmpty()) {
        int fixed = used.size();
        onField.stream()
            .filter(
                comparison ->
                    !index.path("type").asText().equals("edge")
                        && (sparse || comparison.operator() != NodeType.UNEQUAL))
            .forEach(used::add);
        return Optional.of(new IndexLookup(index, used, fixed));
      }
      used.add(fixing.get());
    }
    return Optional.of(new IndexLookup(index, used, used.size()));
  }

  private static boolean isMultiDimensional(JsonNode index) {
    return index.path("type").asText().matches("zkd|mdi(-prefixed)?");
  }

  /** Any of the dimensions may be bounded, but every prefix field must be given. */
  private static Optional<IndexLookup> box(
      JsonNode index, List<String> fields, List<Comparison> all) {
    List<String> prefix = Json.strings(index.path("prefixFields"));
    List<Comparison> used =
        all.stream()
            .filter(each -> each.operator() != NodeType.IN && each.operator() != NodeType.UNEQUAL)
            .filter(
                each ->
                    fields.contains(each.path()) || (prefix.contains(each.path()) && each.fixes()))
            .toList();
    return used.stream().map(Comparison::path).toList().containsAll(prefix)
        ? Optional.of(new IndexLookup(index, used, 0))
        : Optional.empty();
  }

  private static Optional<Comparison> comparison(Node condition, LoopOutlook loop) {
    if (!condition.type().isComparison() || condition.is(NodeType.NOT_IN)) {
      return Optional.empty();
    }
    boolean onLeft = condition.child(0).uses(loop.document());
    String path = loop.path(condition.child(onLeft ? 0 : 1));
    Node operand = condition.child(onLeft ? 1 : 0);
    if (path.isEmpty() || operand.uses(loop.document())) {
      return Optional.empty();
    }
    if (!onLeft && condition.is(NodeType.IN)) {
      return Optional.of(
          new Comparison(
              condition, path.contains("[*]") ? path : path + "[*]", NodeType.EQUAL, operand));
    }
    return path.contains("[*]")
        ? Optional.empty()
        : Optional.of(
            new Comparison(
                condition, path, onLeft ? condition.type() : condition.type().mirrored(), operand));
  }
}
