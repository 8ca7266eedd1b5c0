package io.arangomcp.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.arguments.Parameter;
import io.arangomcp.gate.arguments.ValueType;
import java.util.Optional;

/**
 * Arguments that mean the same in every tool that takes them. The gate acts on them; the tool never
 * sees them.
 */
public enum SharedArgument {
  DATABASE_NAME(ValueType.STRING, "Omit for the default database."),
  TRANSACTION_ID(ValueType.STRING, "Run inside this transaction from begin-transaction."),
  CONFIRMATION_TOKEN(
      ValueType.STRING,
      "A token from a human operator. Call without it first: the refusal says how to get one.");

  private final ValueType type;
  private final String description;

  SharedArgument(ValueType type, String description) {
    this.type = type;
    this.description = description;
  }

  public String wireName() {
    return Texts.lowerCase(this);
  }

  Parameter parameter() {
    return Parameter.optional(wireName(), type, description);
  }

  Optional<String> textIn(ObjectNode arguments) {
    return Optional.ofNullable(arguments.path(wireName()).textValue());
  }
}
