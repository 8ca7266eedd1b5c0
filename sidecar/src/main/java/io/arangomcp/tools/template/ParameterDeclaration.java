package io.arangomcp.tools.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Parameter;
import io.arangomcp.gate.arguments.Signature;
import io.arangomcp.gate.arguments.ValueType;
import java.util.List;
import java.util.function.Predicate;

/**
 * Reads one entry of a template's {@code params}, which is then checked as a tool's argument is.
 */
final class ParameterDeclaration {
  private ParameterDeclaration() {}

  static Parameter read(String id, String name, JsonNode json, boolean isCollection) {
    String subject = "Parameter %s of template %s".formatted(Json.quote(name), id);
    Fields fields =
        Fields.of(
            subject, json, "type required default description items enum minimum maximum edges");
    if (!name.matches("\\w+")) {
      throw fields.fault("must be named with letters, digits and _ alone, without @.");
    }
    ValueType type = isCollection && !json.has("type") ? ValueType.STRING : type(fields, "type");
    if (isCollection && type != ValueType.STRING) {
      throw fields.fault("names a collection, so its type must be string.");
    }
    if (fields.flag("edges") && !isCollection) {
      throw fields.fault("has edges, which is only for a collection, written @@" + name + ".");
    }
    ValueType items = type(fields, "items");
    if (items != ValueType.ANY && type != ValueType.ARRAY) {
      throw fields.fault("has items, which is only for an array.");
    }
    ObjectNode keywords = keywords(fields, type);
    if (json.hasNonNull("default")) {
      Parameter strict = new Parameter(name, type, items, true, keywords, true);
      try {
        ObjectNode checked =
            Signature.bind(List.of(strict), Json.object(name, json.get("default")));
        keywords.set("default", checked.get(name));
      } catch (Failure e) {
        throw fields.fault("has a default that it would refuse. " + e.getMessage());
      }
    }
    boolean required = fields.flag("required") && !keywords.has("default");
    boolean keepsEmpty =
        (type == ValueType.STRING || type == ValueType.ANY)
            && !isCollection
            && !keywords.has("enum");
    return new Parameter(name, type, items, required, keywords, keepsEmpty);
  }

  private static ObjectNode keywords(Fields fields, ValueType type) {
    Predicate<JsonNode> isChoices = value -> Fields.isTexts(value) && !value.isEmpty();
    ObjectNode keywords =
        Json.objectWithoutNulls(
            "description", fields.get("description", JsonNode::isTextual, "text"),
            "enum", fields.get("enum", isChoices, "a list of texts"),
            "minimum", fields.get("minimum", JsonNode::isNumber, "a number"),
            "maximum", fields.get("maximum", JsonNode::isNumber, "a number"));
    if (keywords.has("enum") && type != ValueType.STRING) {
      throw fields.fault("has enum, which is only for a string.");
    }
    boolean isNumber = type == ValueType.INTEGER || type == ValueType.NUMBER;
    if ((keywords.has("minimum") || keywords.has("maximum")) && !isNumber) {
      throw fields.fault("has a minimum or maximum, which is only for an int or a number.");
    }
    return keywords;
  }

  private static ValueType type(Fields fields, String key) {
    String name = fields.text(key);
    return switch (name) {
      case "string" -> ValueType.STRING;
      case "int", "integer" -> ValueType.INTEGER;
      case "number" -> ValueType.NUMBER;
      case "bool", "boolean" -> ValueType.BOOLEAN;
      case "array" -> ValueType.ARRAY;
      case "object" -> ValueType.OBJECT;
      case "any", "" -> ValueType.ANY;
      default ->
          throw fields.fault(
              "has the unknown type %s. The types are string, int, number, boolean, array, object and any."
                  .formatted(Json.quote(name)));
    };
  }
}
