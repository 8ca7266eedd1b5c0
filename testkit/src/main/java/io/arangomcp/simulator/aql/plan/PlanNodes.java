package io.arangomcp.simulator.aql.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeJson;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.syntax.Variable;
import io.arangomcp.simulator.aql.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The growing list of a plan's nodes, with their ids, variables and estimates. */
final class PlanNodes {
  /** A node, and the statement whose rows it passes on. */
  record Entry(ObjectNode json, Node statement, double itemsPerRow, double costPerItem) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Map<Integer, ObjectNode> variables = new TreeMap<>(Comparator.reverseOrder());
  private final Rules rules;
  private int nextVariable;
  private int nextId = 1;
  private Node statement = Node.NOTHING;

  PlanNodes(Node root, Rules rules) {
    this.rules = rules;
    this.nextVariable = highestVariable(root) + 1;
  }

  List<Entry> entries() {
    return entries;
  }

  Collection<ObjectNode> variables() {
    return variables.values();
  }

  /** Nodes added from now on pass on the rows of this statement. */
  void after(Node source) {
    statement = source;
  }

  ObjectNode add(String type) {
    return add(type, 1, 1);
  }

  ObjectNode add(String type, double itemsPerRow, double costPerItem) {
    ObjectNode node = Values.object().put("type", type).put("id", nextId++);
    entries.add(new Entry(node, statement, itemsPerRow, costPerItem));
    return node;
  }

  /** A loop's node passes on only the rows that get through the filters it has taken over. */
  void filteredBy(ObjectNode loop, Node filter) {
    Entry last = entries.getLast();
    if (last.json().path("id").equals(loop.path("id"))) {
      entries.set(
          entries.size() - 1, new Entry(loop, filter, last.itemsPerRow(), last.costPerItem()));
    }
    after(filter);
  }

  /** Leaves a gap in the ids where the optimizer has removed nodes. */
  void skip(int count) {
    nextId += count;
  }

  ObjectNode variable(Variable variable) {
    return variables.computeIfAbsent(
        variable.id(),
        id ->
            Values.object()
                .put("id", id)
                .put("name", variable.name())
                .put("isFullDocumentFromCollection", false));
  }

  /** A variable's description, as nodes repeat it. */
  ObjectNode use(Variable variable) {
    return variable(variable).deepCopy().without("constantValue");
  }

  ObjectNode document(Variable variable) {
    return variable(variable).put("isFullDocumentFromCollection", true);
  }

  Variable temporary() {
    int id = nextVariable++;
    return new Variable(id, String.valueOf(id), false);
  }

  /** The variable that holds the expression, adding a calculation unless it is one already. */
  ObjectNode input(Node expression) {
    if (expression.is(NodeType.REFERENCE)) {
      return use(expression.variable());
    }
    Variable result = temporary();
    calculate(expression, result);
    return use(result);
  }

  void calculate(Node expression, Variable result) {
    String kind =
        expression.is(NodeType.VALUE)
            ? "json"
            : expression.is(NodeType.ATTRIBUTE) ? "attribute" : "simple";
    ObjectNode node = add("CalculationNode").put("canThrow", false).put("expressionType", kind);
    node.set("expression", NodeJson.verbose(expression));
    node.set("outVariable", use(result));
    if (expression.is(NodeType.VALUE)) {
      variable(result).set("constantValue", expression.value());
      moveUp();
    }
  }

  /** A constant is computed once, ahead of everything that is not itself constant. */
  private void moveUp() {
    int target =
        1
            + (int)
                entries.stream()
                    .skip(1)
                    .takeWhile(
                        entry ->
                            Set.of("value", "array", "object", "range")
                                .contains(entry.json().at("/expression/type").asText()))
                    .count();
    if (target < entries.size() - 1 && rules.apply("move-calculations-up")) {
      entries.add(target, new Entry(entries.removeLast().json(), Node.NOTHING, 1, 1));
    }
  }

  private static int highestVariable(Node node) {
    return node.is(NodeType.VARIABLE)
        ? node.variable().id()
        : node.children().stream().mapToInt(PlanNodes::highestVariable).max().orElse(-1);
  }
}
