package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the expressions of a plan, looking through the variables that calculations define. */
final class PlanExpressions {
  /** How a condition narrows a field, in the terms that decide its place in an index. */
  enum Narrowing {
    ONE_VALUE,
    SEVERAL_VALUES,
    RANGE
  }

  record Comparison(String field, Narrowing narrowing) {}

  private final Map<Integer, JsonNode> calculations = new HashMap<>();

  PlanExpressions(List<JsonNode> nodes) {
    for (JsonNode node : nodes) {
      if (is(node, "CalculationNode")) {
        calculations.put(node.at("/outVariable/id").asInt(), node.path("expression"));
      }
    }
  }

  /** The expression that a node's input variable holds. */
  JsonNode of(JsonNode variable) {
    return resolved(Json.object("type", "reference", "id", variable.path("id")));
  }

  private JsonNode resolved(JsonNode expression) {
    JsonNode defined =
        is(expression, "reference") ? calculations.get(expression.path("id").asInt()) : null;
    return defined == null ? expression : resolved(defined);
  }

  /** The parts of a condition that must all hold. */
  List<JsonNode> conjuncts(JsonNode condition) {
    return operands(condition, "and");
  }

  /** The parts of a condition of which one must hold. */
  List<JsonNode> alternatives(JsonNode condition) {
    return operands(condition, "or");
  }

  private List<JsonNode> operands(JsonNode condition, String operator) {
    Set<JsonNode> operands = new LinkedHashSet<>();
    collect(condition, operator, new HashSet<>(), operands);
    return List.copyOf(operands);
  }

  private void collect(
      JsonNode condition, String operator, Set<JsonNode> seen, Set<JsonNode> operands) {
    JsonNode node = resolved(condition);
    // Variables can share a part, which would otherwise be visited once for each way to reach it.
    if (!node.has("type") || !seen.add(node)) {
      return;
    }
    boolean wrapsOne = type(node).startsWith("n-ary") && node.path("subNodes").size() == 1;
    if (wrapsOne || is(node, "logical " + operator) || is(node, "n-ary " + operator)) {
      node.path("subNodes").forEach(part -> collect(part, operator, seen, operands));
    } else {
      operands.add(node);
    }
  }

  /**
   * The condition as a comparison that an index can answer.
   *
   * @param document the loop's variable
   * @param unknown the variables that have no value yet when the loop starts
   */
  Optional<Comparison> comparison(JsonNode condition, int document, Set<Integer> unknown) {
    JsonNode left = condition.at("/subNodes/0");
    JsonNode right = condition.at("/subNodes/1");
    Optional<String> onLeft =
        field(left, document).filter(name -> !isExpanded(name) && !uses(right, unknown));
    Optional<String> onRight = field(right, document).filter(_ -> !uses(left, unknown));
    Optional<String> either = onLeft.or(() -> onRight.filter(name -> !isExpanded(name)));
    return switch (type(condition)) {
      case "compare ==" -> either.map(name -> new Comparison(name, Narrowing.ONE_VALUE));
      case "compare <", "compare <=", "compare >", "compare >=" ->
          either.map(name -> new Comparison(name, Narrowing.RANGE));
      case "compare in" ->
          onLeft
              .or(() -> onRight.map(name -> isExpanded(name) ? name : name + "[*]"))
              .map(name -> new Comparison(name, Narrowing.SEVERAL_VALUES));
      default -> Optional.empty();
    };
  }

  static boolean isExpanded(String field) {
    return field.contains("[*]");
  }

  /** The field of the document that the expression reads, as an index definition spells it. */
  Optional<String> field(JsonNode expression, int document) {
    return path(expression, document)
        .filter(path -> !path.isEmpty())
        .map(path -> path.substring(1))
        .filter(field -> !field.equals("_id") && !field.equals("_rev"));
  }

  private Optional<String> path(JsonNode expression, int variable) {
    JsonNode node = resolved(expression);
    String name = node.path("name").asText();
    return switch (type(node)) {
      case "reference" -> Optional.of("").filter(_ -> node.path("id").asInt() == variable);
      // An index definition has no way to quote a dot or a bracket in a name.
      case "attribute access" ->
          path(node.at("/subNodes/0"), variable)
              .filter(_ -> name.matches("[^.\\[\\]]+"))
              .map(parent -> parent + "." + name);
      case "expansion" -> expansion(node, variable);
      default -> Optional.empty();
    };
  }

  /** Only a bare {@code [*]} can be indexed, not one with a filter, limit or projection. */
  private Optional<String> expansion(JsonNode node, int variable) {
    if (node.path("levels").asInt() != 1
        || !node.path("subNodes").valueStream().skip(2).allMatch(part -> is(part, "no-op"))) {
      return Optional.empty();
    }
    JsonNode iterator = node.at("/subNodes/0/subNodes");
    Optional<String> element = path(node.at("/subNodes/1"), iterator.at("/0/id").asInt());
    return path(iterator.path(1), variable)
        .filter(array -> !array.isEmpty())
        .flatMap(array -> element.map(inner -> array + "[*]" + inner));
  }

  static boolean uses(JsonNode expression, Set<Integer> variables) {
    return (is(expression, "reference") && variables.contains(expression.path("id").asInt()))
        || expression.path("subNodes").valueStream().anyMatch(part -> uses(part, variables));
  }

  static String type(JsonNode node) {
    return node.path("type").asText();
  }

  static boolean is(JsonNode node, String type) {
    return type(node).equals(type);
  }
}
