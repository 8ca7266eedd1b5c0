package io.arangomcp.simulator.aql.syntax;

import static io.arangomcp.simulator.aql.syntax.NodeType.*;

import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.syntax.AqlGrammarParser.*;
import io.arangomcp.simulator.aql.value.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Builds expressions. As in ArangoDB, a subquery moves into a LET ahead of its statement; if it
 * stood behind AND, OR or a ternary, it starts with a FILTER that keeps the short circuit.
 */
final class ExpressionBuilder extends AqlGrammarBaseVisitor<Node> {
  private static final int MAX_DEPTH = 500;
  private static final Map<String, NodeType> OPERATORS =
      Map.ofEntries(
          Map.entry("*", TIMES),
          Map.entry("/", DIVISION),
          Map.entry("%", MODULUS),
          Map.entry("+", PLUS),
          Map.entry("-", MINUS),
          Map.entry("..", RANGE),
          Map.entry("<", LESS),
          Map.entry("<=", AT_MOST),
          Map.entry(">", GREATER),
          Map.entry(">=", AT_LEAST),
          Map.entry("==", EQUAL),
          Map.entry("!=", UNEQUAL),
          Map.entry("in", IN));

  private final Parsing parsing;
  private final Scope scope;
  private final Deque<Variable> currents = new ArrayDeque<>();
  private final List<Guard> guards = new ArrayList<>();
  private int depth;
  private @Nullable OperandContext aggregate;

  /** A condition that decides whether the operand being built is evaluated at all. */
  private final class Guard {
    private Node condition;
    private boolean expected;

    Guard(Node condition) {
      this.condition = condition;
    }

    Node operand(boolean when, ExpressionContext operand) {
      expected = when;
      guards.add(this);
      Node built = build(operand);
      guards.removeLast();
      return built;
    }

    Node test() {
      if (!condition.is(REFERENCE)) {
        condition = scope.hoist(condition);
      }
      return expected ? condition : Node.of(NOT, condition);
    }
  }

  ExpressionBuilder(Parsing parsing, Scope scope) {
    this.parsing = parsing;
    this.scope = scope;
  }

  /** The expression, or a no-op for an absent one. */
  Node build(@Nullable ExpressionContext expression) {
    if (expression == null) {
      return Node.NOTHING;
    }
    if (++depth > MAX_DEPTH) {
      throw ErrorCode.QUERY_TOO_MUCH_NESTING.error();
    }
    Node built = visit(expression);
    depth--;
    return built;
  }

  /** Aggregators have argument counts of their own: PUSH takes one. */
  Node buildAggregate(ExpressionContext expression) {
    aggregate = expression instanceof AccessContext access ? access.operand() : null;
    return build(expression);
  }

  /** Builds with CURRENT standing for the variable. */
  Node build(@Nullable ExpressionContext expression, Variable current) {
    currents.push(current);
    Node built = build(expression);
    currents.pop();
    return built;
  }

  /** A statement's OPTIONS, if it has any. */
  Node options(@Nullable SettingsContext settings) {
    return settings == null ? Node.NOTHING : visit(settings.object());
  }

  @Override
  public Node visitUnary(UnaryContext unary) {
    NodeType type =
        switch (unary.operator.getText()) {
          case "+" -> UNARY_PLUS;
          case "-" -> UNARY_MINUS;
          default -> NOT;
        };
    return Node.of(type, build(unary.expression()));
  }

  @Override
  public Node visitBinary(BinaryContext binary) {
    Node left = build(binary.expression(0));
    Node quantifier = binary.quantifier() == null ? Node.NOTHING : visit(binary.quantifier());
    Node right = build(binary.expression(1));
    NodeType type = OPERATORS.get(binary.operator.getText().toLowerCase(Locale.ROOT));
    if (type != null) {
      type = binary.NOT() == null ? type : NOT_IN;
      return quantifier.isPresent()
          ? Node.named(ARRAY_COMPARISON, type.name(), left, right, quantifier)
          : Node.of(type, left, right);
    }
    if (!quantifier.isPresent()) {
      return match(binary, left, right);
    }
    parsing.requireVersion4(binary.operator);
    Node element = scope.temporary("_");
    Node filter =
        Node.of(ARRAY_FILTER, quantifier, match(binary, Node.reference(element.variable()), right));
    return expansion(0, element, left, filter, Node.NOTHING, Node.NOTHING);
  }

  private static Node match(BinaryContext binary, Node text, Node pattern) {
    Node call = Node.call(binary.LIKE() == null ? "REGEX_TEST" : "LIKE", List.of(text, pattern));
    return (binary.NOT() != null) == binary.operator.getText().equals("!~")
        ? call
        : Node.of(NOT, call);
  }

  @Override
  public Node visitQuantifier(QuantifierContext quantifier) {
    return quantifier.AT_LEAST() == null
        ? Node.named(QUANTIFIER, quantifier.getText().toLowerCase(Locale.ROOT))
        : Node.named(QUANTIFIER, "at least", build(quantifier.expression()));
  }

  @Override
  public Node visitLogical(LogicalContext logical) {
    boolean and = logical.AND() != null;
    Guard guard = new Guard(build(logical.expression(0)));
    Node right = guard.operand(and, logical.expression(1));
    return Node.of(and ? AND : OR, guard.condition, right);
  }

  @Override
  public Node visitTernary(TernaryContext ternary) {
    List<ExpressionContext> parts = ternary.expression();
    Guard guard = new Guard(build(parts.getFirst()));
    List<Node> children = new ArrayList<>();
    if (parts.size() == 3) {
      children.add(guard.operand(true, parts.get(1)));
    }
    children.add(guard.operand(false, parts.getLast()));
    children.addFirst(guard.condition);
    return Node.of(TERNARY, children);
  }

  @Override
  public Node visitAccess(AccessContext access) {
    Node built = visit(access.operand());
    for (SuffixContext suffix : access.suffix()) {
      if (access.operand() instanceof ConstantContext) {
        throw parsing.errors().unexpected(suffix.getStart());
      }
      boolean contracts =
          suffix instanceof ExpansionContext expansion && expansion.stars.size() > 1;
      built = append(contracts && built.is(EXPANSION) ? Node.of(PASSTHRU, built) : built, suffix);
    }
    return built;
  }

  /** Whatever follows {@code [*]} applies to each element. */
  private Node append(Node base, SuffixContext suffix) {
    if (base.is(EXPANSION) && base.value().asInt() > 0) {
      return base.withChild(1, append(base.child(1), suffix));
    }
    return switch (suffix) {
      case MemberContext member when member.name() != null ->
          Node.named(ATTRIBUTE, Literals.text(member.getStop()), base);
      case MemberContext member ->
          Node.of(BOUND_ATTRIBUTE, base, parsing.parameter(member.getStop()));
      case IndexContext index -> Node.of(INDEXED, base, build(index.expression()));
      case ExpansionContext expansion -> expand(base, expansion);
      default -> ask(base, (QuestionContext) suffix);
    };
  }

  private Node expand(Node base, ExpansionContext expansion) {
    Node element = scope.temporary("_");
    Node condition = build(expansion.condition, element.variable());
    List<Node> limits = new ArrayList<>(expansion.limits.stream().map(this::build).toList());
    if (limits.size() == 1) {
      limits.addFirst(Node.constant(0));
    }
    return expansion(
        expansion.stars.size(),
        element,
        base,
        condition.isPresent() ? Node.of(ARRAY_FILTER, Node.NOTHING, condition) : condition,
        limits.isEmpty() ? Node.NOTHING : Node.of(ARRAY_LIMIT, limits),
        build(expansion.projection, element.variable()));
  }

  private Node ask(Node base, QuestionContext question) {
    Node element = scope.temporary("_");
    Node quantifier =
        question.quantifier() == null ? build(question.amount) : visit(question.quantifier());
    Node condition = build(question.condition, element.variable());
    Node filter = condition.isPresent() ? Node.of(ARRAY_FILTER, quantifier, condition) : condition;
    return expansion(0, element, base, filter, Node.NOTHING, Node.NOTHING);
  }

  /** The node's value is its number of stars; none marks the question mark operator. */
  private static Node expansion(
      int stars, Node element, Node base, Node filter, Node limit, Node projection) {
    return Node.of(
            EXPANSION,
            Node.of(ITERATOR, element, base),
            Node.reference(element.variable()),
            filter,
            limit,
            projection)
        .withValue(Values.of(stars));
  }

  @Override
  public Node visitConstant(ConstantContext constant) {
    return Node.constant(Literals.value(constant.getStart()));
  }

  @Override
  public Node visitParameter(ParameterContext parameter) {
    return parsing.parameter(parameter.getStart());
  }

  @Override
  public Node visitCall(CallContext call) {
    List<Node> arguments = call.argument().stream().map(this::visit).toList();
    String written =
        call.LIKE() != null
            ? "LIKE"
            : call.name().stream()
                .map(part -> Literals.text(part.getStart()))
                .collect(Collectors.joining("::"));
    String name = written.toUpperCase(Locale.ROOT);
    if (name.contains(":")) {
      return Node.named(USER_CALL, name, Node.of(ARRAY, arguments));
    }
    if (!call.equals(aggregate)) {
      parsing.dialect().checkCall(name, arguments.size());
    }
    return Node.call(name, arguments);
  }

  @Override
  public Node visitReference(ReferenceContext reference) {
    return variable(reference.getStart()).orElseGet(() -> parsing.source(reference.getStart()));
  }

  private Optional<Node> variable(Token token) {
    String name = Literals.text(token);
    return scope
        .find(name)
        .or(
            () ->
                switch (name) {
                  case "OLD", "NEW" -> scope.find("$" + name);
                  case "CURRENT", "$CURRENT" -> Optional.ofNullable(currents.peek());
                  default -> Optional.empty();
                })
        .map(Node::reference);
  }

  @Override
  public Node visitParenthesized(ParenthesizedContext parenthesized) {
    Node inner = visit(parenthesized.argument());
    return inner.is(EXPANSION) ? Node.of(PASSTHRU, inner) : inner;
  }

  @Override
  public Node visitArgument(ArgumentContext argument) {
    if (argument.query() == null) {
      return build(argument.expression());
    }
    if (!currents.isEmpty()) {
      throw SimulatedError.notImplemented("a subquery inside an array operator");
    }
    Scope inner = new Scope(scope);
    guards.forEach(guard -> inner.add(FILTER, guard.test()));
    new StatementBuilder(parsing, inner).query(argument.query());
    return scope.hoist(Node.of(SUBQUERY, inner.statements()));
  }

  @Override
  public Node visitArray(ArrayContext array) {
    return Node.of(ARRAY, array.element().stream().map(this::visit).toList());
  }

  @Override
  public Node visitElement(ElementContext element) {
    return element.SPREAD() == null
        ? build(element.expression())
        : spread(element.getStart(), element.expression());
  }

  @Override
  public Node visitObject(ObjectContext object) {
    return Node.of(OBJECT, object.attribute().stream().map(this::visit).toList());
  }

  @Override
  public Node visitAttribute(AttributeContext attribute) {
    Token first = attribute.getStart();
    if (attribute.SPREAD() != null) {
      return spread(first, attribute.content);
    }
    if (attribute.key != null || attribute.PARAMETER() != null) {
      Node key = attribute.key == null ? parsing.parameter(first) : build(attribute.key);
      return Node.of(CALCULATED_ELEMENT, key, build(attribute.content));
    }
    String name = Literals.text(first);
    Node content =
        attribute.content != null
            ? build(attribute.content)
            : variable(first)
                .orElseThrow(
                    () ->
                        parsing
                            .errors()
                            .at(
                                first,
                                ErrorCode.QUERY_VARIABLE_NAME_UNKNOWN,
                                "use of unknown variable '" + name + "' in object literal"));
    return Node.named(OBJECT_ELEMENT, name, content);
  }

  private Node spread(Token dots, ExpressionContext operand) {
    parsing.requireVersion4(dots);
    return Node.of(SPREAD, build(operand));
  }
}
