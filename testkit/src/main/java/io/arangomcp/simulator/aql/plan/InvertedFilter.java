package io.arangomcp.simulator.aql.plan;

import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.search.View;
import java.util.List;
import java.util.Set;

/** Tells which conditions an inverted index can answer, given a View of that index alone. */
record InvertedFilter(View view, LoopOutlook loop) {
  private static final Set<String> FIELD_TESTS =
      Set.of(
          "EXISTS",
          "IN_RANGE",
          "LEVENSHTEIN_MATCH",
          "LIKE",
          "NGRAM_MATCH",
          "PHRASE",
          "STARTS_WITH");
  private static final Set<String> WRAPPERS = Set.of("ANALYZER", "BOOST", "MIN_MATCH");

  boolean answers(Node condition) {
    if (!condition.uses(loop.document())) {
      return true;
    }
    return switch (condition.type()) {
      case AND, OR, NOT -> condition.children().stream().allMatch(this::answers);
      case CALL ->
          WRAPPERS.contains(condition.name())
              ? condition.arguments().stream().allMatch(this::answers)
              : FIELD_TESTS.contains(condition.name()) && testsOneField(condition.arguments());
      case NodeType type ->
          (type.isComparison() || type == NodeType.ARRAY_COMPARISON)
              && testsOneField(condition.children());
    };
  }

  private boolean testsOneField(List<Node> operands) {
    List<Node> fields = operands.stream().filter(node -> node.uses(loop.document())).toList();
    return fields.size() == 1 && view.indexes(loop.path(fields.getFirst()));
  }
}
