package io.arangomcp.operations.check;

import com.oracle.js.parser.TokenType;
import com.oracle.js.parser.ir.BinaryNode;
import com.oracle.js.parser.ir.Expression;
import com.oracle.js.parser.ir.ForNode;
import com.oracle.js.parser.ir.FunctionNode;
import com.oracle.js.parser.ir.IdentNode;
import com.oracle.js.parser.ir.JoinPredecessorExpression;
import com.oracle.js.parser.ir.LexicalContext;
import com.oracle.js.parser.ir.LiteralNode;
import com.oracle.js.parser.ir.Node;
import com.oracle.js.parser.ir.ObjectNode;
import com.oracle.js.parser.ir.PropertyNode;
import com.oracle.js.parser.ir.Scope;
import com.oracle.js.parser.ir.Symbol;
import com.oracle.js.parser.ir.UnaryNode;
import com.oracle.js.parser.ir.VarNode;
import com.oracle.js.parser.ir.visitor.NodeVisitor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A syntax tree laid flat: its nodes, their parents, and where each variable gets its values. */
final class SyntaxIndex {
  /** Thrown at the first node that lies too deep. */
  static final class TooDeep extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final int position;

    TooDeep(int position) {
      this.position = position;
    }
  }

  /** A value that is assigned or destructured. */
  sealed interface Source {
    record Whole(Expression expression) implements Source {}

    record Part(Source of, PropertyNode property) implements Source {}

    record Unknown() implements Source {}
  }

  static final int MAX_DEPTH = 300;

  /** Every node, each before those inside it. */
  final List<Node> nodes = new ArrayList<>();

  /** Every property of a destructuring pattern. */
  final List<Source.Part> destructured = new ArrayList<>();

  /** Every variable and property that is assigned or deleted. */
  final List<Expression> targets = new ArrayList<>();

  private final IdentityHashMap<Node, Node> parents = new IdentityHashMap<>();
  private final IdentityHashMap<IdentNode, Symbol> symbols = new IdentityHashMap<>();
  private final IdentityHashMap<Symbol, List<Source>> sources = new IdentityHashMap<>();

  SyntaxIndex(FunctionNode program) {
    program.accept(new Flattener());
    nodes.forEach(this::noteAssignment);
  }

  private final class Flattener extends NodeVisitor<LexicalContext> {
    private final Deque<Node> path = new ArrayDeque<>();

    Flattener() {
      super(new LexicalContext());
    }

    @Override
    protected boolean enterDefault(Node node) {
      if (path.size() == MAX_DEPTH) {
        throw new TooDeep(node.getStart());
      }
      nodes.add(node);
      parents.put(node, path.peek());
      path.push(node);
      if (node instanceof IdentNode identifier) {
        Scope scope = lc.getCurrentScope();
        while (scope != null && !scope.hasSymbol(identifier.getName())) {
          scope = scope.getParent();
        }
        if (scope != null) {
          symbols.put(identifier, scope.getExistingSymbol(identifier.getName()));
        }
      }
      return true;
    }

    @Override
    protected Node leaveDefault(Node node) {
      path.pop();
      return node;
    }
  }

  private void noteAssignment(Node node) {
    switch (node) {
      case VarNode variable when variable.hasInit() ->
          give(variable.getName(), new Source.Whole(variable.getInit()));
      case BinaryNode binary
          when binary.isTokenType(TokenType.ASSIGN) || binary.isTokenType(TokenType.ASSIGN_INIT) ->
          assign(binary.getLhs(), new Source.Whole(binary.getRhs()));
      case BinaryNode binary when binary.isAssignment() ->
          assign(binary.getLhs(), new Source.Unknown());
      case UnaryNode unary when unary.isAssignment() || unary.isTokenType(TokenType.DELETE) ->
          assign(unary.getExpression(), new Source.Unknown());
      case ForNode loop when loop.isForInOrOf() -> assign(loop.getInit(), new Source.Unknown());
      default -> {}
    }
  }

  private void assign(@Nullable Expression target, Source source) {
    switch (target) {
      case null -> {}
      case ObjectNode pattern -> {
        for (PropertyNode property : pattern.getElements()) {
          Source.Part part = new Source.Part(source, property);
          destructured.add(part);
          assign(property.isRest() ? property.getKey() : property.getValue(), part);
        }
      }
      case LiteralNode<?> pattern when pattern.isArray() ->
          pattern.getElementExpressions().forEach(element -> assign(element, new Source.Unknown()));
      case BinaryNode withDefault -> assign(withDefault.getLhs(), source);
      case UnaryNode rest -> assign(rest.getExpression(), new Source.Unknown());
      default -> {
        targets.add(target);
        if (target instanceof IdentNode variable) {
          give(variable, source);
        }
      }
    }
  }

  private void give(IdentNode variable, Source source) {
    Symbol symbol = symbols.get(variable);
    if (symbol != null) {
      sources.computeIfAbsent(symbol, _ -> new ArrayList<>()).add(source);
    }
  }

  /** The enclosing node, passing over the parser's own wrappers. */
  @Nullable Node parent(Node node) {
    Node parent = parents.get(node);
    return parent instanceof JoinPredecessorExpression ? parent(parent) : parent;
  }

  /** The script's own variable of this name; null for a global. */
  @Nullable Symbol symbol(IdentNode identifier) {
    return symbols.get(identifier);
  }

  boolean isGlobal(Expression expression, String name) {
    return expression instanceof IdentNode identifier
        && identifier.getName().equals(name)
        && symbol(identifier) == null;
  }

  List<Source> sources(Symbol symbol) {
    return sources.getOrDefault(symbol, List.of());
  }
}
