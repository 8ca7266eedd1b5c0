package io.arangomcp.access.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One way in which a document breaks a schema.
 *
 * @param field a path such as {@code home.phones[0]}; empty for the document as a whole
 * @param keyword the schema's keyword that is not met
 * @param value what the keyword was applied to
 * @param amongAlternatives whether the keyword is in one branch of anyOf, oneOf or not
 */
public record Violation(
    String field, String keyword, String message, JsonNode value, boolean amongAlternatives) {
  private static final int MOST_IN_A_SENTENCE = 5;

  public ObjectNode toJson() {
    return Json.object("field", field, "keyword", keyword, "message", message);
  }

  private String place() {
    return field.isEmpty() ? "the document" : "field " + Json.quote(field);
  }

  public static String describe(List<Violation> violations) {
    int unnamed = violations.size() - MOST_IN_A_SENTENCE;
    return violations.stream()
        .limit(MOST_IN_A_SENTENCE)
        .map(violation -> violation.place() + ": " + violation.message)
        .collect(Collectors.joining("; ", "", unnamed > 0 ? "; and " + unnamed + " more." : "."));
  }
}
