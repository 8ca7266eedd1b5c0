package io.arangomcp.simulator.aql.syntax;

import static io.arangomcp.simulator.aql.syntax.NodeType.*;

import io.arangomcp.simulator.aql.syntax.AqlGrammarParser.*;
import io.arangomcp.simulator.aql.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds the statements of one query or subquery into its scope. */
final class StatementBuilder {
  private final Parsing parsing;
  private final Scope scope;
  private final ExpressionBuilder expressions;
  private final ModificationBuilder modifications;

  StatementBuilder(Parsing parsing, Scope scope) {
    this.parsing = parsing;
    this.scope = scope;
    this.expressions = new ExpressionBuilder(parsing, scope);
    this.modifications = new ModificationBuilder(parsing, scope, expressions);
  }

  Node root(RootContext root) {
    if (root.WITH() != null) {
      scope.add(
          WITH,
          Node.of(
              COLLECTION_LIST,
              root.source().stream()
                  .map(source -> parsing.listedSource(source.getStart()))
                  .toList()));
    }
    query(root.query());
    return Node.of(ROOT, scope.statements());
  }

  void query(QueryContext query) {
    query.statement().forEach(this::statement);
    ReturningContext returning = query.returning();
    if (returning == null) {
      modifications.add(query.modification());
    } else if (returning.DISTINCT() == null) {
      scope.add(RETURN, expressions.build(returning.expression()));
    } else if (scope.isLooping()) {
      scope.add(RETURN, Node.of(DISTINCT, expressions.build(returning.expression())));
    } else {
      throw parsing.refuse(
          returning.DISTINCT().getSymbol(),
          "cannot use DISTINCT modifier on top-level query element");
    }
  }

  private void statement(StatementContext statement) {
    switch (statement) {
      case LoopContext loop -> loop(loop);
      case DestructuringLoopContext loop -> {
        Node source = expressions.build(loop.expression());
        scope.enterLoop();
        Node element = scope.temporary("");
        scope.add(FOR, element, source, Node.NOTHING);
        destructure(loop.compoundPattern(), Node.reference(element.variable()));
      }
      case TraversalContext traversal -> traversal(traversal);
      case PathSearchContext search -> pathSearch(search);
      case LetContext let ->
          let.binding()
              .forEach(binding -> bind(binding.pattern(), expressions.build(binding.expression())));
      case FilterContext filter -> scope.add(FILTER, expressions.build(filter.expression()));
      case CollectCountContext count -> collectCount(count);
      case CollectContext collect -> collect(collect);
      case WindowContext window -> {
        Node position = expressions.build(window.expression());
        Node bounds = expressions.visit(window.object());
        scope.add(
            WINDOW,
            bounds,
            position,
            Node.of(AGGREGATIONS, assign(window.assignments(), aggregates(window.assignments()))));
      }
      case SortContext sort ->
          scope.add(SORT, Node.of(ARRAY, sort.sortKey().stream().map(this::sortKey).toList()));
      case LimitContext limit -> {
        List<Node> numbers = limit.expression().stream().map(expressions::build).toList();
        scope.add(
            LIMIT, numbers.size() == 2 ? numbers.getFirst() : Node.constant(0), numbers.getLast());
      }
      default -> modifications.add(((WriteContext) statement).modification());
    }
  }

  private void loop(LoopContext loop) {
    Node source = expressions.build(loop.expression(0));
    Node variable =
        loopVariables(
                loop.names(),
                1,
                "Collections and views FOR loops only allow a single return variable")
            .getFirst();
    if (loop.search == null) {
      scope.add(FOR, variable, source, expressions.options(loop.settings()));
    } else {
      scope.add(
          FOR_VIEW,
          variable,
          source,
          Node.of(FILTER, expressions.build(loop.search)),
          expressions.options(loop.settings()));
    }
  }

  private void traversal(TraversalContext traversal) {
    Node direction =
        direction(
            traversal.direction(),
            traversal.depth == null ? Node.constant(1) : expressions.build(traversal.depth));
    List<Node> children =
        new ArrayList<>(
            List.of(direction, expressions.build(traversal.start), graph(traversal.graph())));
    List<Node> variables =
        loopVariables(
            traversal.names(), 3, "Traversals only have one, two or three return variables");
    Node prune = expressions.build(traversal.prune);
    children.addAll(List.of(prune, expressions.options(traversal.settings())));
    children.addAll(variables);
    scope.statements().add(Node.of(TRAVERSAL, children));
    if (traversal.name() != null) {
      scope.add(LET, declare(traversal.name()), prune);
    }
  }

  private void pathSearch(PathSearchContext search) {
    if (search.depth != null && search.K_PATHS() == null) {
      throw parsing.errors().unexpected(search.kind);
    }
    Node direction =
        direction(
            search.direction(),
            search.depth == null ? Node.constant(1) : expressions.build(search.depth));
    List<Node> children =
        new ArrayList<>(
            List.of(
                direction,
                expressions.build(search.start),
                expressions.build(search.target),
                graph(search.graph()),
                expressions.options(search.settings())));
    if (search.SHORTEST_PATH() != null) {
      children.addAll(
          loopVariables(search.names(), 2, "SHORTEST_PATH only has one or two return variables"));
      scope.statements().add(Node.of(SHORTEST_PATH, children));
      return;
    }
    String kind = search.kind.getText().toUpperCase(Locale.ROOT);
    children.addFirst(
        Node.constant(List.of("K_SHORTEST_PATHS", "K_PATHS", "ALL_SHORTEST_PATHS").indexOf(kind)));
    children.addAll(loopVariables(search.names(), 1, kind + " only has one return variable"));
    scope.statements().add(Node.named(ENUMERATE_PATHS, kind).withChildren(children));
  }

  private static Node direction(DirectionContext direction, Node detail) {
    int number =
        List.of("any", "inbound", "outbound").indexOf(direction.getText().toLowerCase(Locale.ROOT));
    return Node.of(DIRECTION, Node.constant(number), detail);
  }

  private Node graph(GraphContext graph) {
    if (graph.GRAPH() != null) {
      return graph.PARAMETER() == null
          ? Node.constant(Literals.value(graph.getStop()))
          : parsing.parameter(graph.getStop());
    }
    List<Node> collections = new ArrayList<>();
    for (EdgeCollectionContext edges : graph.edgeCollection()) {
      Node name = parsing.listedSource(edges.getStop());
      collections.add(edges.direction() == null ? name : direction(edges.direction(), name));
    }
    return Node.of(COLLECTION_LIST, collections);
  }

  private List<Node> loopVariables(NamesContext names, int most, String complaint) {
    if (names.name().size() > most) {
      throw parsing.refuse(names.getStart(), complaint);
    }
    scope.enterLoop();
    return names.name().stream().map(this::declare).toList();
  }

  private void bind(PatternContext pattern, Node value) {
    if (pattern.name() != null) {
      scope.add(LET, declare(pattern.name()), value);
      return;
    }
    destructure(pattern.compoundPattern(), scope.hoist(value));
  }

  private void destructure(CompoundPatternContext pattern, Node whole) {
    if (pattern.arrayPattern() != null) {
      destructure(pattern.arrayPattern(), whole);
    }
    for (AttributePatternContext attribute : pattern.attributePattern()) {
      Node part = Node.named(ATTRIBUTE, Literals.text(attribute.getStart()), whole);
      if (attribute.pattern() == null) {
        scope.add(LET, declare(attribute.name()), part);
      } else {
        bind(attribute.pattern(), part);
      }
    }
  }

  private void destructure(ArrayPatternContext array, Node whole) {
    int position = 0;
    for (ElementPatternContext element : array.elementPattern()) {
      if (element.pattern() != null) {
        bind(element.pattern(), Node.of(INDEXED, whole, Node.constant(position)));
      }
      position++;
    }
  }

  private void collectCount(CollectCountContext count) {
    List<Node> keys = values(count.groups);
    scope.forgetLoops();
    Node groups = assign(count.groups, keys);
    Node counter =
        Node.of(ARRAY, Node.of(ASSIGN, declare(count.name()), Node.call("COUNT", List.of())));
    scope.add(
        COLLECT,
        expressions.options(count.settings()),
        groups,
        Node.of(AGGREGATIONS, counter),
        Node.NOTHING,
        Node.NOTHING,
        Node.NOTHING);
  }

  private void collect(CollectContext collect) {
    List<Node> keys = values(collect.groups);
    List<Node> aggregates = aggregates(collect.aggregates);
    Node member = expressions.build(collect.expression());
    Node kept =
        collect.names() == null
            ? Node.NOTHING
            : Node.of(ARRAY, collect.names().name().stream().map(this::kept).toList());
    scope.forgetLoops();
    scope.add(
        COLLECT,
        expressions.options(collect.settings()),
        assign(collect.groups, keys),
        Node.of(AGGREGATIONS, assign(collect.aggregates, aggregates)),
        collect.name() == null ? Node.NOTHING : declare(collect.name()),
        member,
        kept);
  }

  private Node kept(NameContext name) {
    String text = Literals.text(name.getStart());
    return Node.reference(
        scope
            .find(text)
            .orElseThrow(
                () ->
                    parsing.refuse(
                        name.getStart(), "use of unknown variable '" + text + "' for KEEP")));
  }

  private List<Node> values(@Nullable AssignmentsContext assignments) {
    return assignments == null
        ? List.of()
        : assignments.expression().stream().map(expressions::build).toList();
  }

  private List<Node> aggregates(@Nullable AssignmentsContext assignments) {
    return assignments == null
        ? List.of()
        : assignments.expression().stream().map(expressions::buildAggregate).toList();
  }

  private Node assign(@Nullable AssignmentsContext assignments, List<Node> values) {
    List<NameContext> names = assignments == null ? List.of() : assignments.name();
    return Node.of(
        ARRAY,
        IntStream.range(0, names.size())
            .mapToObj(i -> Node.of(ASSIGN, declare(names.get(i)), values.get(i)))
            .toList());
  }

  private Node sortKey(SortKeyContext key) {
    Node value = expressions.build(key.expression());
    if (key.PARAMETER() != null) {
      return Node.of(SORT_ELEMENT, value, parsing.parameter(key.getStop()));
    }
    return Node.of(
        SORT_ELEMENT,
        value,
        Node.constant(
            key.literal() == null ? Values.of(key.DESC() == null) : Literals.value(key.getStop())));
  }

  private Node declare(NameContext name) {
    return scope.declare(Literals.text(name.getStart()));
  }
}
