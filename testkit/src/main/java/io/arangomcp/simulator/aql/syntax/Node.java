package io.arangomcp.simulator.aql.syntax;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.aql.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node of the syntax tree. Its children stand in the order that ArangoDB gives them. */
public record Node(
    NodeType type, String name, JsonNode value, @Nullable Variable subject, List<Node> children) {
  public static final Node NOTHING = of(NodeType.NOTHING);

  public static Node of(NodeType type, Node... children) {
    return of(type, List.of(children));
  }

  public static Node of(NodeType type, List<Node> children) {
    return new Node(type, "", Values.NULL, null, List.copyOf(children));
  }

  public static Node named(NodeType type, String name, Node... children) {
    return new Node(type, name, Values.NULL, null, List.of(children));
  }

  public static Node constant(JsonNode value) {
    return of(NodeType.VALUE).withValue(value);
  }

  public static Node constant(long value) {
    return constant(Values.of(value));
  }

  public static Node call(String function, List<Node> arguments) {
    return named(NodeType.CALL, function, of(NodeType.ARRAY, arguments));
  }

  /** The conditions joined by AND; true if there are none. */
  public static Node allOf(List<Node> conditions) {
    return conditions.stream()
        .reduce((left, right) -> of(NodeType.AND, left, right))
        .orElse(constant(Values.of(true)));
  }

  static Node declaration(Variable variable) {
    return new Node(NodeType.VARIABLE, variable.name(), Values.NULL, variable, List.of());
  }

  public static Node reference(Variable variable) {
    return new Node(NodeType.REFERENCE, variable.name(), Values.NULL, variable, List.of());
  }

  public Node withValue(JsonNode other) {
    return new Node(type, name, other, subject, children);
  }

  public Node withChildren(List<Node> others) {
    return new Node(type, name, value, subject, List.copyOf(others));
  }

  public Node withChild(int index, Node other) {
    List<Node> others = new ArrayList<>(children);
    others.set(index, other);
    return withChildren(others);
  }

  public boolean is(NodeType other) {
    return type == other;
  }

  public boolean isPresent() {
    return type != NodeType.NOTHING;
  }

  public boolean isCall(String function) {
    return type == NodeType.CALL && name.equals(function);
  }

  public Node child(int index) {
    return children.get(index);
  }

  /** The arguments of a function call. */
  public List<Node> arguments() {
    return child(0).children();
  }

  /** The variable that this node declares or refers to. */
  public Variable variable() {
    return requireNonNull(subject);
  }

  /** The variables that this statement declares as its direct children. */
  public List<Variable> declared() {
    return children.stream()
        .filter(child -> child.is(NodeType.VARIABLE))
        .map(Node::variable)
        .toList();
  }

  public boolean contains(Predicate<Node> wanted) {
    return find(wanted).isPresent();
  }

  /** The first node, this one included, that passes the test. */
  public Optional<Node> find(Predicate<Node> wanted) {
    if (wanted.test(this)) {
      return Optional.of(this);
    }
    for (Node child : children) {
      Optional<Node> found = child.find(wanted);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  public boolean refersTo(Variable other) {
    return type == NodeType.REFERENCE && other.equals(subject);
  }

  public boolean uses(Variable other) {
    return contains(node -> node.refersTo(other));
  }

  /** The operands of a chain of ANDs, or of ORs. */
  public List<Node> operands(NodeType operator) {
    return type == operator
        ? children.stream().flatMap(child -> child.operands(operator).stream()).toList()
        : List.of(this);
  }
}
