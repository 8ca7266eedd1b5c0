package io.arangomcp.simulator.aql.plan;

import static java.util.Objects.requireNonNull;

import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.syntax.Variable;
import java.util.HashMap;
import java.util.Map;

/** Decides how each loop over a collection reads it. Running and explaining share the decisions. */
public final class Optimizer {
  private final Rules rules;
  private final Map<Variable, Access> accesses = new HashMap<>();

  public Optimizer(Node root, QueryContext context) {
    this.rules = new Rules(context.options());
    visit(root, context);
  }

  public Access access(Node loop) {
    return requireNonNull(accesses.get(loop.child(0).variable()));
  }

  /** The part of a FILTER's condition that each row must still be tested for. */
  public Node condition(Node filter) {
    Node condition = filter.child(0);
    for (Access access : accesses.values()) {
      if (access.inverted().isPresent() && access.loop().following().contains(filter)) {
        condition = access.remainder(filter.withChild(0, condition));
      }
    }
    return condition;
  }

  Rules rules() {
    return rules;
  }

  private void visit(Node block, QueryContext context) {
    for (int position = 0; position < block.children().size(); position++) {
      Node statement = block.child(position);
      if (statement.is(NodeType.FOR) && statement.child(1).is(NodeType.COLLECTION)) {
        accesses.put(
            statement.child(0).variable(), new Access(block.children(), position, rules, context));
      } else if (statement.is(NodeType.LET) && statement.child(1).is(NodeType.SUBQUERY)) {
        visit(statement.child(1), context);
      }
    }
  }
}
