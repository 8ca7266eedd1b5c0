package io.arangomcp.tools.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.arguments.Parameter;
import io.arangomcp.gate.arguments.ValueType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an OpenAPI document says of one operation. It is asked only about the parameters that the
 * table permits. Defaults are left to ArangoDB.
 */
record Described(JsonNode operation) {
  private static final int LONGEST_SUMMARY = 200;
  private static final int LONGEST_DESCRIPTION = 4000;
  private static final int LONGEST_NOTE = 1000;

  String summary() {
    return Texts.abbreviate(operation.path("summary").asText(), LONGEST_SUMMARY);
  }

  String description() {
    return Texts.abbreviate(operation.path("description").asText().strip(), LONGEST_DESCRIPTION);
  }

  /** The meaning of each status. */
  ObjectNode responses() {
    ObjectNode responses = Json.object();
    operation.path("responses").forEachEntry((status, each) -> responses.put(status, note(each)));
    return responses;
  }

  /** The path is the table's, so its parameters exist whatever the document says. */
  Parameter inPath(String name) {
    String note = listed("path", name).map(Described::note).orElse("");
    return Parameter.required(name, ValueType.STRING, note);
  }

  Optional<Parameter> inQuery(String name) {
    return listed("query", name)
        .map(it -> parameter(name, it.path("schema"), note(it), it.path("required").asBoolean()));
  }

  Optional<Parameter> inBody(String name) {
    boolean required = Json.strings(body().path("required")).contains(name);
    return Optional.ofNullable(body().path("properties").get(name))
        .map(schema -> parameter(name, schema, note(schema), required));
  }

  List<String> bodyFields() {
    return Json.names(body().path("properties"));
  }

  Parameter wholeBody(boolean required) {
    ObjectNode schema = Json.objectWithoutNulls("type", body().path("type"));
    return parameter(Route.BODY, schema, note(body()), required);
  }

  private JsonNode body() {
    JsonNode byMediaType = operation.at("/requestBody/content");
    return byMediaType.valueStream().findFirst().orElseGet(Json::object).path("schema");
  }

  private Optional<JsonNode> listed(String place, String name) {
    Stream<JsonNode> all = operation.path("parameters").valueStream();
    return all.filter(found -> found.path("in").asText().equals(place))
        .filter(found -> found.path("name").asText().equals(name))
        .findFirst();
  }

  private static Parameter parameter(String name, JsonNode schema, String note, boolean required) {
    ObjectNode keywords = Json.object("description", note);
    for (String keyword : Texts.words("enum minimum maximum items properties required")) {
      if (schema.has(keyword)) {
        keywords.set(keyword, schema.get(keyword));
      }
    }
    return new Parameter(
        name, ValueType.of(schema), ValueType.of(schema.path("items")), required, keywords, true);
  }

  private static String note(JsonNode described) {
    return Texts.abbreviate(described.path("description").asText().strip(), LONGEST_NOTE);
  }
}
