package io.arangomcp.access.schema;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the parts of a JSON Schema that ArangoDB would store and then ignore. */
final class Keywords {
  /** Their value is a schema, or a list of schemas. */
  private static final Set<String> HOLD_SCHEMAS =
      Set.of("items", "additionalItems", "additionalProperties", "allOf", "anyOf", "oneOf", "not");

  /** Their value maps names to schemas. */
  private static final Set<String> NAME_SCHEMAS =
      Set.of("properties", "patternProperties", "dependencies", "definitions");

  /** Their schemas apply to the same value as the schema around them. */
  static final Set<String> IN_PLACE = Set.of("allOf", "anyOf", "oneOf", "not", "dependencies");

  private static final List<String> CONSTRAINTS =
      Texts.words(
          """
          $ref type enum required format pattern multipleOf minimum maximum exclusiveMinimum
          exclusiveMaximum minLength maxLength minItems maxItems uniqueItems minProperties maxProperties
          """);

  private static final List<String> KNOWN =
      Stream.of(CONSTRAINTS, HOLD_SCHEMAS, NAME_SCHEMAS)
          .flatMap(Collection::stream)
          .sorted()
          .toList();

  /** They constrain nothing in any draft. */
  private static final Set<String> NOTES =
      Set.of("title", "description", "default", "examples", "$comment");

  private static final Set<String> ROOT_NOTES = Set.of("$schema", "id", "$id");
  private static final List<String> FORMATS =
      List.of("date-time", "email", "hostname", "ipv4", "ipv6", "uri");
  private static final Map<String, String> INSTEAD =
      Map.of(
          "const", "Use enum with one value.",
          "$defs", "Use definitions.",
          "dependentRequired", "Use dependencies.",
          "prefixItems", "Use items with a list.",
          "if", "Use anyOf with not.",
          "nullable", "Add \"null\" to a list in type.",
          "rule", "Give the JSON Schema itself, without ArangoDB's wrapper.");

  private Keywords() {}

  static void check(JsonNode root) {
    check(root, "#", true);
  }

  /** The schemas directly below a keyword, by their path from it. */
  static Map<String, JsonNode> subschemas(String keyword, JsonNode value) {
    Map<String, JsonNode> found = new LinkedHashMap<>();
    if (NAME_SCHEMAS.contains(keyword)) {
      value.forEachEntry((name, schema) -> found.put("/" + name, schema));
    } else if (HOLD_SCHEMAS.contains(keyword) && value.isArray()) {
      value.forEach(schema -> found.put("/" + found.size(), schema));
    } else if (HOLD_SCHEMAS.contains(keyword)) {
      found.put("", value);
    }
    found.values().removeIf(schema -> !schema.isObject());
    return found;
  }

  private static void check(JsonNode schema, String path, boolean isDocument) {
    for (String keyword : Json.names(schema)) {
      if (NOTES.contains(keyword) || (path.equals("#") && ROOT_NOTES.contains(keyword))) {
        continue;
      }
      String where = Json.quote(keyword) + " at " + Json.quote(path);
      JsonNode value = schema.path(keyword);
      if (!KNOWN.contains(keyword)) {
        String advice =
            INSTEAD.containsKey(keyword)
                ? " " + INSTEAD.get(keyword)
                : Texts.suggestion(keyword, KNOWN);
        throw ignored(where, "it knows only draft 4." + advice);
      }
      if (schema.has("$ref") && !keyword.equals("$ref") && !keyword.equals("definitions")) {
        throw ignored(where, "it stands beside $ref. Put the two into allOf.");
      }
      if (keyword.equals("format") && !FORMATS.contains(value.asText())) {
        throw ignored(
            where, "its only formats are " + String.join(", ", FORMATS) + ". Use a pattern.");
      }
      if (keyword.equals("additionalItems") && !schema.path("items").isArray()) {
        throw ignored(where, "items is not a list.");
      }
      if (isDocument) {
        refuseSystemAttributes(keyword, value, where);
      }
      boolean ofDocument = isDocument && IN_PLACE.contains(keyword);
      subschemas(keyword, value)
          .forEach((below, inner) -> check(inner, path + "/" + keyword + below, ofDocument));
    }
  }

  private static void refuseSystemAttributes(String keyword, JsonNode value, String where) {
    for (String attribute : SchemaRule.SYSTEM_ATTRIBUTES) {
      if ((keyword.equals("properties") && value.has(attribute))
          || (keyword.equals("required") && Json.strings(value).contains(attribute))) {
        throw SchemaRule.refusal(
            "names %s in %s, but ArangoDB hides system attributes from a schema. Leave it out."
                .formatted(attribute, where));
      }
    }
  }

  private static Failure ignored(String where, String reason) {
    return SchemaRule.refusal("has " + where + ", which ArangoDB would ignore: " + reason);
  }
}
