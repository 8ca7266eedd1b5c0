package io.arangomcp.simulator.aql.plan;

import io.arangomcp.simulator.aql.function.Functions;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.syntax.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What follows a loop over a collection, up to the first statement that no filter may cross. */
final class LoopOutlook {
  private final Variable document;
  private final List<Node> following;
  private final Node barrier;
  private final Set<Variable> later = new HashSet<>();
  private final Map<Variable, Node> definitions = new HashMap<>();
  private final boolean outermost;

  LoopOutlook(List<Node> block, int position) {
    this.document = block.get(position).child(0).variable();
    this.following =
        block.stream().skip(position + 1L).takeWhile(LoopOutlook::isCrossable).toList();
    this.barrier = block.get(position + 1 + following.size());
    this.outermost = block.stream().limit(position).noneMatch(earlier -> earlier.type().isLoop());
    for (Node statement : following) {
      later.addAll(statement.declared());
      if (statement.is(NodeType.LET)) {
        definitions.put(statement.child(0).variable(), statement.child(1));
      }
    }
  }

  private static boolean isCrossable(Node statement) {
    return (statement.type().isLoop()
            || statement.is(NodeType.LET)
            || statement.is(NodeType.FILTER)
            || statement.is(NodeType.SORT))
        && !statement.contains(node -> node.type().isWrite());
  }

  Variable document() {
    return document;
  }

  List<Node> following() {
    return following;
  }

  Node barrier() {
    return barrier;
  }

  /** The ANDed parts of the filters that can be decided inside the loop. */
  List<Node> conditions() {
    return following.stream()
        .filter(statement -> statement.is(NodeType.FILTER))
        .flatMap(filter -> parts(filter).stream())
        .filter(this::isLocal)
        .toList();
  }

  List<Node> parts(Node filter) {
    return inline(filter.child(0)).operands(NodeType.AND);
  }

  boolean isLocal(Node condition) {
    return condition.uses(document)
        && !condition.contains(
            node ->
                node.is(NodeType.USER_CALL)
                    || (node.is(NodeType.REFERENCE) && later.contains(node.variable()))
                    || (node.is(NodeType.CALL)
                        && !Functions.isPure(node.name())
                        && !node.isCall("DATE_NOW")));
  }

  /** The SORT that an index's order could replace, or a no-op. */
  Node sort() {
    return following.stream()
        .takeWhile(statement -> outermost && !statement.type().isLoop())
        .filter(statement -> statement.is(NodeType.SORT))
        .findFirst()
        .orElse(Node.NOTHING);
  }

  /** What a variable declared after the loop stands for; any other expression as it is. */
  Node definition(Node node) {
    return node.is(NodeType.REFERENCE) ? definitions.getOrDefault(node.variable(), node) : node;
  }

  /** Replaces the variables that merely name an attribute of the document. */
  Node inline(Node node) {
    if (node.is(NodeType.REFERENCE)) {
      return path(node).isEmpty() ? node : inline(definition(node));
    }
    return node.withChildren(node.children().stream().map(this::inline).toList());
  }

  /** The attribute that the expression reads, written as in an index definition; empty if none. */
  String path(Node node) {
    String path = path(node, document);
    return path == null || path.isEmpty() ? "" : path.substring(1);
  }

  private @Nullable String path(Node node, Variable base) {
    if (node.is(NodeType.REFERENCE)) {
      Node definition = definitions.get(node.variable());
      return node.refersTo(base) ? "" : definition == null ? null : path(definition, base);
    }
    if (node.is(NodeType.ATTRIBUTE)) {
      String parent = path(node.child(0), base);
      return parent == null ? null : parent + "." + node.name();
    }
    if (node.is(NodeType.EXPANSION)
        && node.value().asInt() == 1
        && node.children().stream().skip(2).noneMatch(Node::isPresent)) {
      String array = path(node.child(0).child(1), base);
      String element = path(node.child(1), node.child(0).child(0).variable());
      return array == null || element == null ? null : array + "[*]" + element;
    }
    return null;
  }
}
