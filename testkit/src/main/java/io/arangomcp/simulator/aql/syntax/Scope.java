package io.arangomcp.simulator.aql.syntax;

import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The statements and the visible variables of one query or subquery while it is being built. */
final class Scope {
  private final @Nullable Scope outer;
  private final AtomicInteger ids;
  private final List<Node> statements = new ArrayList<>();
  private final Map<String, Variable> beforeLoops = new HashMap<>();
  private final Map<String, Variable> insideLoops = new HashMap<>();
  private boolean looping;

  Scope(@Nullable Scope outer) {
    this.outer = outer;
    this.ids = outer == null ? new AtomicInteger() : outer.ids;
  }

  List<Node> statements() {
    return statements;
  }

  void add(NodeType type, Node... children) {
    statements.add(Node.of(type, children));
  }

  void enterLoop() {
    looping = true;
  }

  boolean isLooping() {
    return looping;
  }

  /** COLLECT hides whatever the loops before it declared. */
  void forgetLoops() {
    insideLoops.clear();
  }

  Optional<Variable> find(String name) {
    Variable own = insideLoops.getOrDefault(name, beforeLoops.get(name));
    return own != null || outer == null ? Optional.ofNullable(own) : outer.find(name);
  }

  Node declare(String name) {
    if (find(name).isPresent()) {
      throw ErrorCode.QUERY_VARIABLE_REDECLARED.error(name);
    }
    return register(new Variable(ids.getAndIncrement(), name, isInsideAnyLoop()));
  }

  /** Declares {@code $OLD} or {@code $NEW}, which each write declares afresh. */
  Node redeclare(String name) {
    return register(new Variable(ids.getAndIncrement(), name, false));
  }

  Node temporary(String suffix) {
    int id = ids.getAndIncrement();
    return Node.declaration(new Variable(id, id + suffix, false));
  }

  /** Adds a LET of a temporary variable and returns a reference to it. */
  Node hoist(Node expression) {
    Node variable = temporary("");
    add(NodeType.LET, variable, expression);
    return Node.reference(variable.variable())
        .withValue(Values.of(expression.is(NodeType.SUBQUERY)));
  }

  private boolean isInsideAnyLoop() {
    return looping || (outer != null && outer.isInsideAnyLoop());
  }

  private Node register(Variable variable) {
    (looping ? insideLoops : beforeLoops).put(variable.name(), variable);
    return Node.declaration(variable);
  }
}
