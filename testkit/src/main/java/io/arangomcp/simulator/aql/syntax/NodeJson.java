package io.arangomcp.simulator.aql.syntax;

import static io.arangomcp.simulator.aql.syntax.NodeType.*;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.value.Values;

/** Prints syntax trees: briefly for the parse endpoint, with type numbers for plans. */
public final class NodeJson {
  private NodeJson() {}

  public static ObjectNode brief(Node node) {
    return print(node, false);
  }

  public static ObjectNode verbose(Node node) {
    return print(node, true);
  }

  private static ObjectNode print(Node node, boolean verbose) {
    ObjectNode json = header(node, verbose);
    if (node.is(VALUE) && node.value().isContainerNode()) {
      return json.set("raw", node.value());
    }
    if (node.is(ARRAY) && verbose && node.children().stream().allMatch(child -> child.is(VALUE))) {
      return json.set("raw", Values.array(node.children().stream().map(Node::value)));
    }
    switch (node.type()) {
      case COLLECTION,
          VIEW,
          PARAMETER,
          SOURCE_PARAMETER,
          ATTRIBUTE,
          OBJECT_ELEMENT,
          CALL,
          USER_CALL ->
          json.put("name", node.name());
      case VARIABLE -> json.put("name", node.name()).put("id", node.variable().id());
      case REFERENCE ->
          json.put("name", node.name())
              .put("id", node.variable().id())
              .put("subqueryReference", node.value().asBoolean());
      case VALUE -> {
        json.set("value", node.value());
        if (verbose) {
          json.put("vTypeID", valueType(node.value()));
        }
      }
      case EQUAL, LESS, AT_MOST -> json.put("excludesNull", false);
      case IN, NOT_IN -> json.put("sorted", false);
      case QUANTIFIER -> json.put("quantifier", node.name());
      case EXPANSION ->
          json.put("levels", Math.max(1, node.value().asInt()))
              .put("booleanize", node.value().asInt() == 0);
      case SPREAD -> throw SimulatedError.notImplemented("the syntax tree of a spread");
      default -> {}
    }
    if (!node.children().isEmpty() && !node.is(VALUE)) {
      ArrayNode children = json.putArray("subNodes");
      // ArangoDB keeps an example's variable out of its children.
      node.children().stream()
          .skip(node.is(EXAMPLE) ? 1 : 0)
          .forEach(child -> children.add(print(child, verbose)));
    }
    return json;
  }

  private static ObjectNode header(Node node, boolean verbose) {
    NodeType type = node.value().isArray() ? ARRAY : node.value().isObject() ? OBJECT : node.type();
    String label = type.label();
    int number = type.number();
    if (type == ARRAY_COMPARISON) {
      NodeType comparison = NodeType.valueOf(node.name());
      label += " " + comparison.label();
      number += comparison.number() - EQUAL.number();
    }
    ObjectNode json = Values.object().put("type", label);
    return verbose ? json.put("typeID", number) : json;
  }

  private static int valueType(JsonNode value) {
    return switch (value.getNodeType()) {
      case BOOLEAN -> 1;
      case NUMBER -> value.isIntegralNumber() ? 2 : 3;
      case STRING -> 4;
      default -> 0;
    };
  }
}
