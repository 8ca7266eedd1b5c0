package io.arangomcp.simulator.aql.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.function.Functions;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.value.Values;
import java.util.List;
import java.util.Set;

/** One AGGREGATE assignment, accumulating over one group or window. */
public final class Aggregate {
  private static final Set<String> FUNCTIONS =
      Set.of(
          "LENGTH",
          "COUNT",
          "MIN",
          "MAX",
          "SUM",
          "AVERAGE",
          "AVG",
          "STDDEV",
          "STDDEV_POPULATION",
          "STDDEV_SAMPLE",
          "VARIANCE",
          "VARIANCE_POPULATION",
          "VARIANCE_SAMPLE",
          "UNIQUE",
          "SORTED_UNIQUE",
          "COUNT_DISTINCT",
          "COUNT_UNIQUE",
          "BIT_AND",
          "BIT_OR",
          "BIT_XOR",
          "PUSH");
  private static final Set<String> FOLDING = Set.of("MIN", "MAX", "SUM");

  private final Node assignment;
  private final String function;
  private final Evaluator evaluator;
  private final QueryContext context;
  private ArrayNode values = Values.array();
  private long count;
  private long held;
  private boolean onlyNumbers = true;

  Aggregate(Node assignment, Evaluator evaluator, QueryContext context) {
    this.assignment = assignment;
    this.function = assignment.child(1).name();
    this.evaluator = evaluator;
    this.context = context;
  }

  public static boolean isValid(Node call) {
    return call.is(NodeType.CALL)
        && FUNCTIONS.contains(call.name())
        && (call.arguments().size() == 1 || (call.arguments().isEmpty() && isCount(call.name())));
  }

  void add(Row row) {
    count++;
    if (isCount(function)) {
      return;
    }
    JsonNode value = evaluator.value(assignment.child(1).arguments().getFirst(), row);
    onlyNumbers &= value.isNumber() || value.isNull();
    values.add(value);
    if (FOLDING.contains(function)) {
      values = Values.array().add(result());
    } else {
      held += context.hold(value);
    }
  }

  Row finish(Row row) {
    context.release(held);
    held = 0;
    return row.with(assignment.child(0).variable(), result());
  }

  private static boolean isCount(String function) {
    return function.equals("LENGTH") || function.equals("COUNT");
  }

  private JsonNode result() {
    if (isCount(function)) {
      return Values.of(count);
    }
    if (function.equals("PUSH")) {
      return Values.array().addAll(values);
    }
    boolean numeric =
        !function.startsWith("M") && !function.contains("UNIQUE") && !function.contains("DISTINCT");
    return numeric && (!onlyNumbers || count == 0)
        ? Values.NULL
        : Functions.call(function, List.of(values), context);
  }
}
