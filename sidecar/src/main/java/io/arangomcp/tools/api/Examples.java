package io.arangomcp.tools.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.arguments.ValueType;

/**
 * Arguments that show how to call an operation. {@code api/examples.json} has them by operation,
 * and for any other required argument by its name; failing both, the schema suggests one.
 */
final class Examples {
  private static final JsonNode KNOWN = Json.parse(Texts.resource("/api/examples.json"));

  private Examples() {}

  static ObjectNode of(String operation, JsonNode schema) {
    ObjectNode example = Json.object();
    for (String name : Json.strings(schema.path("required"))) {
      example.set(name, value(name, schema.path("properties").path(name)));
    }
    KNOWN.path("operations").path(operation).forEachEntry(example::set);
    return example;
  }

  private static JsonNode value(String name, JsonNode schema) {
    if (schema.has("enum")) {
      return schema.path("enum").path(0);
    }

    JsonNode known = KNOWN.path("arguments").path(name);
    JsonNode plain =
        switch (ValueType.of(schema)) {
          case STRING, ANY -> Json.of("<" + name + ">");
          case INTEGER, NUMBER -> Json.of(schema.path("minimum").asLong(1));
          case BOOLEAN -> Json.of(true);
          case OBJECT -> Json.object();
          case ARRAY -> Json.array();
        };
    return known.getNodeType() == plain.getNodeType() ? known : plain;
  }
}
