package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A collection's JSON Schema (draft 4), which never sees the system attributes. */
public final class DocumentSchema {
  static final DocumentSchema NONE = new DocumentSchema(NullNode.getInstance(), null);

  private final JsonNode definition;
  private final @Nullable Schema rule;

  private DocumentSchema(JsonNode definition, @Nullable Schema rule) {
    this.definition = definition;
    this.rule = rule;
  }

  static DocumentSchema of(JsonNode given) {
    if (given.isNull() || (given.isObject() && given.isEmpty())) {
      return NONE;
    }
    Json.requireKnown(given, "rule level message type");
    ObjectNode definition =
        Json.object().put("message", "").put("level", "strict").put("type", "json");
    Json.copyPresent(given, definition, "message level rule");
    JsonNode rule = definition.path("rule");
    if (!rule.isObject()
        || !Set.of("none", "new", "moderate", "strict")
            .contains(definition.path("level").asText())) {
      throw ErrorCode.VALIDATION_BAD_PARAMETER.error();
    }
    if (rule.findValues("$ref").stream()
        .anyMatch(target -> target.isTextual() && !target.asText().startsWith("#"))) {
      throw SimulatedError.notImplemented("a schema that refers to another document");
    }
    try {
      // ArangoDB reads every schema as draft 4, whatever it declares.
      JsonNode undeclared = Json.shallowCopy((ObjectNode) rule).without("$schema");
      Schema compiled =
          SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_4).getSchema(undeclared);
      compiled.initializeValidators();
      return new DocumentSchema(definition, compiled);
    } catch (SchemaException e) {
      throw ErrorCode.VALIDATION_BAD_PARAMETER.withDetail(String.valueOf(e.getMessage()));
    }
  }

  /** The {@code schema} property; a JSON null if there is none. */
  public JsonNode definition() {
    return definition;
  }

  /** What SCHEMA_VALIDATE() holds against the document, whatever the schema's level. */
  public static Optional<String> complaint(JsonNode definition, ObjectNode document) {
    DocumentSchema schema = of(definition);
    String message = schema.definition.path("message").asText();
    return schema.accepts(document)
        ? Optional.empty()
        : Optional.of(message.isEmpty() ? ErrorCode.VALIDATION_FAILED.message() : message);
  }

  void check(@Nullable ObjectNode before, ObjectNode after) {
    boolean applies =
        switch (definition.path("level").asText()) {
          case "new" -> before == null;
          case "moderate" -> before == null || accepts(before);
          case "strict" -> true;
          default -> false;
        };
    if (applies && !accepts(after)) {
      String message = definition.path("message").asText();
      throw message.isEmpty()
          ? ErrorCode.VALIDATION_FAILED.error()
          : ErrorCode.VALIDATION_FAILED.withMessage(message);
    }
  }

  private boolean accepts(ObjectNode document) {
    return rule == null
        || rule.validate(Json.shallowCopy(document).remove(Documents.SYSTEM_ATTRIBUTES)).isEmpty();
  }
}
