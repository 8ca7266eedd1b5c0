package io.arangomcp.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One method and path of ArangoDB's OpenAPI description, and what it accepts. */
final class OpenApiOperation {
  private static final String ANY_DATABASE = "/_db/{database-name}";
  private static final String SYSTEM_DATABASE = "/_db/_system";
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  private final String method;
  private final String template;
  private final String variant;
  private final Pattern path;
  private final JsonNode definition;
  private final @Nullable Schema body;

  /** A {@code #fragment} on the key only tells apart operations that share a path. */
  OpenApiOperation(String method, String key, JsonNode definition) {
    String[] parts = key.split("#", 2);
    this.method = method.toUpperCase(Locale.ROOT);
    this.template = parts[0].replace(ANY_DATABASE, "").replace(SYSTEM_DATABASE, "");
    this.variant = parts.length > 1 ? parts[1] : "";
    this.definition = definition;
    String prefix =
        definition.path("x-api-versions").toString().equals("[\"experimental\"]")
            ? "/_arango/experimental"
            : "(/_arango/v\\d)?";
    String database = key.startsWith(SYSTEM_DATABASE) ? SYSTEM_DATABASE : "/_db/[^/]+";
    // An index's id is its collection's name, a slash and a number or name.
    String rest = template.replace("{index-id}", "[^/]+/[^/]+").replaceAll("\\{[^}]+}", "[^/]+");
    this.path = Pattern.compile(prefix + "(" + database + ")?" + rest + "/?");
    JsonNode schema = definition.at("/requestBody/content/application~1json/schema");
    this.body = schema.isObject() ? SCHEMAS.getSchema(closed(schema.deepCopy())) : null;
  }

  boolean matches(String requestMethod, String requestPath) {
    return method.equals(requestMethod) && path.matcher(requestPath).matches();
  }

  /** Of the operations that match a path, those with the fewest placeholders are meant. */
  long placeholders() {
    return template.chars().filter(character -> character == '{').count();
  }

  String variant() {
    return variant;
  }

  /** The method and path, without the database. */
  String name() {
    return method + " " + template;
  }

  List<String> parameterProblems(Map<String, String> sent) {
    List<String> problems = new ArrayList<>();
    Map<String, String> unknown = new TreeMap<>(sent);
    for (JsonNode parameter : definition.path("parameters")) {
      if (!parameter.path("in").asText().equals("query")) {
        continue;
      }
      String name = parameter.path("name").asText();
      String value = unknown.remove(name);
      if (value == null && parameter.path("required").asBoolean()) {
        problems.add("parameter '" + name + "' is missing");
      } else if (value != null && !fits(value, parameter.path("schema"))) {
        problems.add(
            "parameter '"
                + name
                + "' is '"
                + value
                + "', which does not fit "
                + parameter.path("schema"));
      }
    }
    unknown.keySet().forEach(name -> problems.add("parameter '" + name + "' is unknown"));
    return problems;
  }

  List<String> bodyProblems(byte[] sent) {
    if (body == null) {
      return List.of();
    }
    if (sent.length == 0) {
      boolean needed =
          !body.getSchemaNode().path("required").isEmpty()
              || definition.at("/requestBody/required").asBoolean();
      return needed ? List.of("body is missing") : List.of();
    }
    try {
      return body.validate(OpenApiCheck.JSON.readTree(sent)).stream()
          .map(
              error ->
                  "body"
                      + error.getInstanceLocation()
                      + (error.getProperty() == null ? "" : "/" + error.getProperty())
                      + ": "
                      + error.getMessage())
          .toList();
    } catch (IOException e) {
      return List.of("body is not JSON");
    }
  }

  private static boolean fits(String value, JsonNode schema) {
    if (schema.has("enum")) {
      return schema.path("enum").valueStream().anyMatch(allowed -> allowed.asText().equals(value));
    }
    return switch (schema.path("type").asText()) {
      case "boolean" -> value.equals("true") || value.equals("false");
      case "integer" -> value.matches("-?\\d+");
      case "number" -> value.matches("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
      default -> true;
    };
  }

  /**
   * ArangoDB ignores an attribute that it does not know, so a misspelt option would go unnoticed.
   */
  private static JsonNode closed(JsonNode schema) {
    if (schema instanceof ObjectNode object) {
      object.remove("example"); // OpenAPI's own keyword, which the validator warns about.
      if (!schema.path("properties").isEmpty()) {
        object.putIfAbsent("additionalProperties", BooleanNode.FALSE);
      }
    }
    schema.path("properties").forEach(OpenApiOperation::closed);
    if (schema.has("items")) {
      closed(schema.get("items"));
    }
    return schema;
  }
}
