package io.arangomcp.tools.template;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.List;
import java.util.function.Predicate;

/**
 * One object of a template file. A key that is misspelt or of the wrong type is refused, since
 * passing over it would drop a limit or a requirement.
 *
 * @param subject what the object is, to begin a sentence with
 */
record Fields(String subject, JsonNode json) {
  static Fields of(String subject, JsonNode json, String keyWords) {
    List<String> keys = Texts.words(keyWords);
    Fields fields = new Fields(subject, json);
    if (!json.isObject()) {
      throw fields.fault("must be a JSON object.");
    }
    for (String key : Json.names(json)) {
      if (!keys.contains(key)) {
        String help = Texts.suggestion(key, keys) + " Its keys are " + String.join(", ", keys);
        throw fields.fault("has the unknown key " + Json.quote(key) + "." + help + ".");
      }
    }
    return fields;
  }

  /** The value, or a missing node if it is absent or null. */
  JsonNode get(String key, Predicate<JsonNode> fits, String expected) {
    JsonNode value = json.path(key);
    if (value.isNull()) {
      return Json.MAPPER.missingNode();
    }
    if (!value.isMissingNode() && !fits.test(value)) {
      throw fault("needs %s for %s, not %s.".formatted(expected, key, Json.abbreviate(value, 80)));
    }
    return value;
  }

  /** Empty if absent. */
  String text(String key) {
    return get(key, JsonNode::isTextual, "text").asText();
  }

  boolean flag(String key) {
    return get(key, JsonNode::isBoolean, "true or false").asBoolean();
  }

  JsonNode object(String key) {
    return get(key, JsonNode::isObject, "an object");
  }

  static boolean isTexts(JsonNode value) {
    return value.isArray() && value.valueStream().allMatch(JsonNode::isTextual);
  }

  Failure fault(String predicate) {
    return Failure.ofArguments(subject + " " + predicate);
  }
}
