package io.arangomcp.simulator.aql;

import static io.arangomcp.simulator.aql.syntax.NodeType.*;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.function.Functions;
import io.arangomcp.simulator.aql.run.Aggregate;
import io.arangomcp.simulator.aql.run.Evaluator;
import io.arangomcp.simulator.aql.run.Row;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.syntax.ParsedQuery;
import io.arangomcp.simulator.aql.syntax.Variable;
import io.arangomcp.simulator.aql.value.Values;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Puts the bind values into a syntax tree, resolves its collections and computes its constants. */
final class Binder {
  private static final Set<NodeType> OPERATORS =
      EnumSet.of(
          UNARY_PLUS,
          UNARY_MINUS,
          NOT,
          AND,
          OR,
          PLUS,
          MINUS,
          TIMES,
          DIVISION,
          MODULUS,
          EQUAL,
          UNEQUAL,
          LESS,
          AT_MOST,
          GREATER,
          AT_LEAST,
          IN,
          NOT_IN,
          TERNARY,
          ATTRIBUTE,
          INDEXED,
          ARRAY);
  private static final Set<String> TAKING_COLLECTION =
      Set.of(
          "DOCUMENT",
          "COLLECTION_COUNT",
          "SCHEMA_GET",
          "IS_SAME_COLLECTION",
          "SHARD_ID",
          "FULLTEXT",
          "NEAR",
          "WITHIN",
          "WITHIN_RECTANGLE");

  private final JsonNode values;
  private final QueryContext context;
  private final Map<Variable, Node> constants = new HashMap<>();

  private Binder(JsonNode values, QueryContext context) {
    this.values = values;
    this.context = context;
  }

  static Node bind(ParsedQuery query, JsonNode values, QueryContext context) {
    if (!values.isObject() && !Values.isNull(values)) {
      throw ErrorCode.QUERY_BIND_PARAMETERS_INVALID.error();
    }
    for (String name : query.parameters()) {
      if (!values.has(name)) {
        throw ErrorCode.QUERY_BIND_PARAMETER_MISSING.error(name);
      }
    }
    values.forEachEntry(
        (name, _) -> {
          if (!query.parameters().contains(name)) {
            throw ErrorCode.QUERY_BIND_PARAMETER_UNDECLARED.error(name);
          }
        });
    return new Binder(values, context).rewrite(query.root());
  }

  private Node rewrite(Node node) {
    return switch (node.type()) {
      case PARAMETER -> Node.constant(values.path(node.name()));
      case SOURCE_PARAMETER -> source(name(node, values.path(node.name())));
      case COLLECTION -> source(node.name());
      case REFERENCE -> constants.getOrDefault(node.variable(), node);
      case PASSTHRU -> rewrite(node.child(0));
      case BOUND_ATTRIBUTE -> boundAttribute(node);
      case COLLECTION_LIST ->
          node.withChildren(node.children().stream().map(this::listed).toList());
      case CALL, USER_CALL -> call(withArguments(node));
      case AGGREGATIONS ->
          node.withChild(
              0, Node.of(ARRAY, node.child(0).children().stream().map(this::aggregate).toList()));
      case COLLECT ->
          Node.of(
              COLLECT,
              Stream.concat(
                      node.children().stream()
                          .limit(5)
                          .map(
                              part -> part.is(ARRAY) ? withRewrittenChildren(part) : rewrite(part)),
                      Stream.of(node.child(5)))
                  .toList());
      default -> simplify(withRewrittenChildren(node));
    };
  }

  private Node withRewrittenChildren(Node node) {
    return node.withChildren(node.children().stream().map(this::rewrite).toList());
  }

  private Node withArguments(Node call) {
    return call.withChild(0, withRewrittenChildren(call.child(0)));
  }

  private Node aggregate(Node assignment) {
    if (!Aggregate.isValid(assignment.child(1))) {
      throw ErrorCode.QUERY_INVALID_AGGREGATE_EXPRESSION.error();
    }
    return assignment.withChild(1, withArguments(assignment.child(1)));
  }

  private Node simplify(Node node) {
    if (node.is(LET) && node.child(1).is(VALUE)) {
      constants.put(node.child(0).variable(), node.child(1));
    }
    if (node.is(INDEXED)
        && node.child(1).value().isTextual()
        && !node.child(1).value().asText().matches("-?\\d+")) {
      return simplify(Node.named(ATTRIBUTE, node.child(1).value().asText(), node.child(0)));
    }
    if ((node.is(AND) || node.is(OR)) && node.child(0).is(VALUE)) {
      return node.child(Values.truth(node.child(0).value()) == node.is(AND) ? 1 : 0);
    }
    if (node.is(EXAMPLE)) {
      return example(node.child(0), node.child(1));
    }
    if (node.is(SORT_ELEMENT)) {
      return node.withChild(1, Node.constant(Values.of(isAscending(node.child(1).value()))));
    }
    boolean constant =
        node.is(OBJECT)
            ? node.children().stream().allMatch(element -> areConstant(element.children()))
            : OPERATORS.contains(node.type()) && areConstant(node.children());
    return constant ? compute(node) : node;
  }

  private static boolean areConstant(List<Node> nodes) {
    return nodes.stream().allMatch(node -> node.is(VALUE));
  }

  /** Unlike at run time, arithmetic on constant integers is exact as long as it fits 64 bits. */
  private Node compute(Node node) {
    if ((node.is(PLUS) || node.is(MINUS) || node.is(TIMES))
        && node.children().stream().allMatch(operand -> operand.value().isIntegralNumber())) {
      BigInteger left = node.child(0).value().bigIntegerValue();
      BigInteger right = node.child(1).value().bigIntegerValue();
      BigInteger exact =
          node.is(TIMES) ? left.multiply(right) : left.add(node.is(PLUS) ? right : right.negate());
      if (exact.bitLength() < 64) {
        return Node.constant(exact.longValue());
      }
    }
    return Node.constant(new Evaluator(context).value(node, Row.EMPTY));
  }

  private Node call(Node call) {
    Node first = call.arguments().isEmpty() ? Node.NOTHING : call.arguments().getFirst();
    if (first.is(COLLECTION) && (call.isCall("LENGTH") || call.isCall("COUNT"))) {
      return call(Node.call("COLLECTION_COUNT", call.arguments()));
    }
    if (first.is(COLLECTION) && TAKING_COLLECTION.contains(call.name())) {
      // The collection stays in the tree, under its name, so that it counts as read.
      return call.withChild(
          0,
          call.child(0)
              .withChild(0, Node.constant(Values.of(first.name())).withChildren(List.of(first))));
    }
    return call.is(CALL) && Functions.isPure(call.name()) && areConstant(call.arguments())
        ? compute(call)
        : call;
  }

  private Node source(String name) {
    return context.data().view(name).isPresent()
        ? Node.named(VIEW, name)
        : Node.named(COLLECTION, context.collection(name).name());
  }

  private Node listed(Node entry) {
    if (entry.is(DIRECTION)) {
      return entry.withChild(1, listed(entry.child(1)));
    }
    return Node.constant(
        Values.of(
            source(
                    entry.is(VALUE)
                        ? entry.value().asText()
                        : name(entry, values.path(entry.name())))
                .name()));
  }

  private Node boundAttribute(Node access) {
    JsonNode path = values.path(access.child(1).name());
    Node result = rewrite(access.child(0));
    for (JsonNode part : path.isArray() && !path.isEmpty() ? path : List.of(path)) {
      result = Node.named(ATTRIBUTE, name(access.child(1), part), result);
    }
    return result;
  }

  private static String name(Node parameter, JsonNode value) {
    if (!value.isTextual() || value.asText().isEmpty()) {
      throw ErrorCode.QUERY_BIND_PARAMETER_TYPE.error(parameter.name());
    }
    return value.asText();
  }

  private static boolean isAscending(JsonNode direction) {
    return !direction.asText().equalsIgnoreCase("DESC") && Values.truth(direction);
  }

  /** The condition that an UPSERT's search object stands for. */
  private static Node example(Node document, Node example) {
    if (!example.is(OBJECT) && !example.value().isObject()) {
      throw ErrorCode.QUERY_PARSE.error("expecting object literal for example");
    }
    List<Node> elements =
        example.is(OBJECT)
            ? example.children()
            : example
                .value()
                .propertyStream()
                .map(
                    entry ->
                        Node.named(OBJECT_ELEMENT, entry.getKey(), Node.constant(entry.getValue())))
                .toList();
    return elements.stream()
        .map(
            element -> {
              if (!element.is(OBJECT_ELEMENT)) {
                throw ErrorCode.QUERY_PARSE.error(
                    "expecting object literal with literal attribute names in example");
              }
              Node attribute = Node.named(ATTRIBUTE, element.name(), document);
              Node wanted = element.child(0);
              return wanted.is(OBJECT) || (wanted.value().isObject() && !wanted.value().isEmpty())
                  ? example(attribute, wanted)
                  : Node.of(EQUAL, attribute, wanted);
            })
        .reduce((left, right) -> Node.of(AND, left, right))
        .orElse(Node.constant(Values.of(true)));
  }
}
