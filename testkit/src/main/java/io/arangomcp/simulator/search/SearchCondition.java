package io.arangomcp.simulator.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.syntax.Variable;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Evaluates a SEARCH expression. {@code analyzer} is the one that ANALYZER() has put in force. */
record SearchCondition(
    ViewIndex index, Variable document, Function<Node, JsonNode> operands, String analyzer) {
  Matches matches(Node node) {
    if (!node.uses(document)) {
      return combine(_ -> Values.truth(operands.apply(node)), Stream.empty());
    }
    return switch (node.type()) {
      case AND -> combine(count -> count == 2, node.children().stream().map(this::matches));
      case OR -> combine(count -> count > 0, node.children().stream().map(this::matches));
      case NOT -> not(matches(node.child(0)));
      case EQUAL, UNEQUAL, LESS, AT_MOST, GREATER, AT_LEAST, IN, NOT_IN ->
          node.child(0).uses(document)
              ? compare(field(node.child(0)), node.type(), operand(node.child(1)))
              : compare(field(node.child(1)), withFieldOnLeft(node.type()), operand(node.child(0)));
      case ARRAY_COMPARISON -> compareEach(node);
      case CALL -> call(node.name(), node.arguments());
      default -> throw unsupported();
    };
  }

  private Matches call(String function, List<Node> arguments) {
    Node first = arguments.getFirst();
    if (function.equals("MIN_MATCH")) {
      long least = Values.integer(operand(arguments.getLast()));
      return combine(
          count -> count >= least,
          arguments.subList(0, arguments.size() - 1).stream().map(this::matches));
    }
    ArrayNode rest = Values.array(arguments.stream().skip(1).map(this::operand));
    JsonNode second = rest.path(0);
    return switch (function) {
      case "ANALYZER" -> using(second).matches(first);
      case "BOOST" -> matches(first).boosted(second.asDouble());
      case "EXISTS" -> using(rest.path(1)).exists(first, second.asText());
      case "PHRASE" -> {
        boolean namesAnalyzer =
            rest.size() > 1
                && rest.path(rest.size() - 1).isTextual()
                && !rest.path(rest.size() - 2).isNumber();
        IndexedField field =
            using(namesAnalyzer ? rest.remove(rest.size() - 1) : Values.NULL).field(first);
        yield new Phrase(positional(field), rest).matches();
      }
      case "STARTS_WITH" ->
          combine(
              count -> count >= rest.path(1).asLong(1),
              Json.strings(second).stream()
                  .map(prefix -> field(first).terms(term -> term.startsWith(prefix))));
      case "IN_RANGE" ->
          second.isTextual()
              ? field(first).terms(TermTests.inRange(rest))
              : field(first)
                  .values(
                      value ->
                          holds(
                                  rest.path(2).asBoolean() ? NodeType.AT_LEAST : NodeType.GREATER,
                                  value,
                                  second)
                              && holds(
                                  rest.path(3).asBoolean() ? NodeType.AT_MOST : NodeType.LESS,
                                  value,
                                  rest.path(1)));
      case "LIKE" -> field(first).terms(TermTests.wildcard(rest));
      case "LEVENSHTEIN_MATCH" -> field(first).terms(TermTests.similar(rest));
      case "NGRAM_MATCH" ->
          ngrams(
              positional(using(rest.path(rest.size() - 1)).field(first)),
              second.asText(),
              rest.path(1).isNumber() ? rest.path(1).floatValue() : 0.7f);
      default -> throw unsupported();
    };
  }

  private SearchCondition using(JsonNode name) {
    return name.isTextual() ? new SearchCondition(index, document, operands, name.asText()) : this;
  }

  private Matches compare(IndexedField field, NodeType comparison, JsonNode value) {
    return switch (comparison) {
      case UNEQUAL -> not(compare(field, NodeType.EQUAL, value));
      case NOT_IN -> not(compare(field, NodeType.IN, value));
      case IN -> {
        if (!value.isArray()) {
          throw ErrorCode.BAD_PARAMETER.withMessage(
              "failed to build filter while querying arangosearch view: array expected");
        }
        yield combine(
            count -> count > 0,
            value.valueStream().map(element -> compare(field, NodeType.EQUAL, element)));
      }
      default ->
          value.isTextual()
              ? field.terms(TermTests.comparedTo(comparison, value.asText()))
              : field.values(stored -> holds(comparison, stored, value));
    };
  }

  private Matches compareEach(Node node) {
    JsonNode values = operand(node.child(0));
    Node quantifier = node.child(2);
    Predicate<Long> enough =
        switch (quantifier.name()) {
          case "all" -> count -> count == values.size();
          case "any" -> count -> count > 0;
          case "none" -> count -> count == 0;
          default -> count -> count >= Values.integer(operand(quantifier.child(0)));
        };
    NodeType comparison = withFieldOnLeft(NodeType.valueOf(node.name()));
    return combine(
        enough,
        values.valueStream().map(value -> compare(field(node.child(1)), comparison, value)));
  }

  /** An indexed array is its elements, so "value IN field" is "field == value". */
  private static NodeType withFieldOnLeft(NodeType comparison) {
    return switch (comparison) {
      case IN -> NodeType.EQUAL;
      case NOT_IN -> NodeType.UNEQUAL;
      default -> comparison.mirrored();
    };
  }

  /** Unlike FILTER, SEARCH compares only values of the same type. */
  private static boolean holds(NodeType comparison, JsonNode stored, JsonNode value) {
    return stored.isValueNode()
        && stored.getNodeType() == value.getNodeType()
        && ValueOrder.holds(comparison, stored, value);
  }

  private Matches exists(Node path, String kind) {
    Predicate<JsonNode> fits =
        switch (kind.toLowerCase(Locale.ROOT)) {
          case "" -> _ -> true;
          case "null" -> JsonNode::isNull;
          case "bool", "boolean" -> JsonNode::isBoolean;
          case "numeric" -> JsonNode::isNumber;
          case "type" -> value -> value.isValueNode() && !value.isTextual();
          case "string", "analyzer" -> JsonNode::isTextual;
          default -> throw unsupported();
        };
    return field(path).present(fits, kind.equalsIgnoreCase("analyzer"));
  }

  private static Matches ngrams(IndexedField field, String target, float threshold) {
    List<String> wanted = field.analyzer().terms(target);
    return field.match(
        tokens -> {
          float similarity =
              TextSimilarity.sharedSequence(
                  tokens.stream().map(Analyzer.Token::term).toList(), wanted);
          List<Analyzer.Token> first =
              tokens.stream().filter(token -> wanted.contains(token.term())).limit(1).toList();
          return similarity >= threshold
              ? List.of(new Hit(field, wanted, first, tokens.size(), similarity))
              : List.of();
        });
  }

  private static IndexedField positional(IndexedField field) {
    if (!field.analyzer().features().contains("position")) {
      throw SimulatedError.notImplemented(
          "a positional search with an analyzer that lacks the feature 'position'");
    }
    return field;
  }

  private Matches not(Matches matches) {
    return combine(count -> count == 0, Stream.of(matches));
  }

  private Matches combine(Predicate<Long> enough, Stream<Matches> parts) {
    return Matches.counted(enough, parts.toList(), index.size());
  }

  private JsonNode operand(Node node) {
    if (node.uses(document)) {
      throw unsupported();
    }
    return operands.apply(node);
  }

  private IndexedField field(Node access) {
    List<String> path = path(access, document).toList();
    if (path.isEmpty()) {
      throw unsupported();
    }
    return index.field(path, analyzer);
  }

  private Stream<String> path(Node node, Variable base) {
    if (node.refersTo(base)) {
      return Stream.empty();
    }
    if (node.is(NodeType.ATTRIBUTE)) {
      return Stream.concat(path(node.child(0), base), Stream.of(node.name()));
    }
    if (node.is(NodeType.INDEXED) && operand(node.child(1)).isTextual()) {
      return Stream.concat(path(node.child(0), base), Stream.of(operand(node.child(1)).asText()));
    }
    if (node.is(NodeType.EXPANSION)
        && node.value().asInt() == 1
        && node.children().stream().skip(2).noneMatch(Node::isPresent)) {
      Node iterator = node.child(0);
      return Stream.concat(
          path(iterator.child(1), base), path(node.child(1), iterator.child(0).variable()));
    }
    throw unsupported();
  }

  private static SimulatedError unsupported() {
    return SimulatedError.notImplemented("this kind of SEARCH condition");
  }
}
