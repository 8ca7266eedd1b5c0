package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.Aql;
import io.arangomcp.simulator.aql.function.Functions;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.syntax.ParsedQuery;
import io.arangomcp.simulator.query.TransactionData;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The computed values of a collection for one kind of write, after VocBase/ComputedValues.cpp. A
 * refused definition has ArangoDB's error number, but not always its wording.
 */
record ComputedValues(List<JsonNode> definitions) {
  private static final List<String> WRITES = List.of("insert", "update", "replace");
  private static final Set<String> FORBIDDEN_FUNCTIONS =
      Set.of(
          """
          CALL APPLY DOCUMENT V8 SCHEMA_GET SCHEMA_VALIDATE VERSION COLLECTIONS CURRENT_USER
          CURRENT_DATABASE COLLECTION_COUNT NEAR WITHIN WITHIN_RECTANGLE FULLTEXT"""
              .split("\\s"));
  private static final Set<String> ANALYZING_FUNCTIONS =
      Set.of("TOKENS", "ANALYZER", "PHRASE", "NGRAM_MATCH", "MINHASH_MATCH", "BOOST", "EXISTS");

  /** {@code write} is insert, update or replace. */
  static ComputedValues on(String write, StoredCollection collection) {
    return new ComputedValues(
        collection
            .settings()
            .path("computedValues")
            .valueStream()
            .filter(definition -> Json.strings(definition.path("computeOn")).contains(write))
            .toList());
  }

  /** Checks the definitions, and gives them as {@code properties} shows them. */
  static ArrayNode normalize(Database database, JsonNode given, List<String> shardKeys) {
    if (!given.isArray() && !given.isNull()) {
      throw ErrorCode.BAD_PARAMETER.withMessage("Computed values description is not an array.");
    }
    ArrayNode definitions = Json.array(List.of());
    Set<String> names = new HashSet<>();
    for (JsonNode entry : given) {
      Json.requireKnown(entry, "name expression computeOn overwrite keepNull failOnWarning");
      String name = entry.path("name").asText();
      require(entry.path("name").isTextual() && !name.isEmpty(), "invalid attribute name");
      require(
          !Documents.SYSTEM_ATTRIBUTES.contains(name),
          "'" + name + "' attribute must not be computed via computation expression");
      require(!shardKeys.contains(name), "cannot compute values for shard key attributes");
      require(entry.path("overwrite").isBoolean(), "'overwrite' must be a boolean");
      JsonNode on = entry.has("computeOn") ? entry.path("computeOn") : Json.array(WRITES);
      List<String> writes = Json.strings(on);
      require(on.isArray() && WRITES.containsAll(writes), "invalid 'computeOn' value");
      require(!writes.isEmpty(), "empty 'computeOn' value");
      require(entry.path("expression").isTextual(), "invalid 'expression' value");
      boolean failOnWarning = entry.path("failOnWarning").booleanValue();
      checkExpression(database, entry.path("expression").asText(), failOnWarning);
      require(names.add(name), "duplicate attribute name '" + name + "'");
      ObjectNode definition = Json.copyPresent(entry, definitions.addObject(), "name expression");
      definition.set("computeOn", Json.array(WRITES.stream().filter(writes::contains).toList()));
      definition
          .put("overwrite", entry.path("overwrite").booleanValue())
          .put("failOnWarning", failOnWarning)
          .put(
              "keepNull",
              !entry.path("keepNull").isBoolean() || entry.path("keepNull").booleanValue());
    }
    return definitions;
  }

  /** Every expression sees the document as it was given, and so none sees another's result. */
  ObjectNode applyTo(ObjectNode document, Transaction transaction) {
    if (definitions.isEmpty()) {
      return document;
    }
    ObjectNode result = Json.shallowCopy(document);
    for (JsonNode definition : definitions) {
      String name = definition.path("name").asText();
      if (definition.path("overwrite").asBoolean() || !document.has(name)) {
        JsonNode value = compute(definition, document, transaction);
        result.remove(name);
        if (!value.isNull() || definition.path("keepNull").asBoolean()) {
          result.set(name, value);
        }
      }
    }
    return result;
  }

  private static JsonNode compute(
      JsonNode definition, ObjectNode document, Transaction transaction) {
    try {
      return Aql.evaluate(
          definition.path("expression").asText(),
          Json.object().set("doc", document),
          Json.copyPresent(definition, Json.object(), "failOnWarning"),
          new TransactionData(transaction, () -> {}));
    } catch (SimulatedError e) {
      String id = document.path("_id").asText();
      throw new SimulatedError(
          e.status(),
          e.errorNum(),
          "computed values expression evaluation produced a runtime error for attribute '%s' of collection '%s/%s': %s"
              .formatted(
                  definition.path("name").asText(),
                  transaction.database().name(),
                  id.substring(0, id.indexOf('/')),
                  e.getMessage()));
    }
  }

  private static void checkExpression(Database database, String text, boolean failOnWarning) {
    ParsedQuery query;
    try (Transaction reading = Transaction.standalone(database, database.store().superuser())) {
      query = Aql.syntax(text, new TransactionData(reading, () -> {}));
    } catch (SimulatedError e) {
      throw e.is(ErrorCode.NOT_IMPLEMENTED) ? e : invalid(e.getMessage());
    }
    Node root = query.root();
    require(
        root.children().size() == 1
            && root.child(0).is(NodeType.RETURN)
            && query.sources().isEmpty()
            && !root.contains(node -> node.is(NodeType.SUBQUERY) || node.is(NodeType.USER_CALL)),
        "only a RETURN of an expression is allowed in computation expression");
    require(
        Set.of("doc").containsAll(query.parameters()),
        "invalid bind parameter found in computation expression");
    require(
        FORBIDDEN_FUNCTIONS.stream().noneMatch(name -> root.contains(node -> node.isCall(name))),
        "a function is forbidden in computation expression");
    if (root.contains(
        node ->
            node.is(NodeType.CALL)
                && (ANALYZING_FUNCTIONS.contains(node.name())
                    || Functions.needsIndex(node.name())))) {
      throw SimulatedError.notImplemented("a search function in a computed value");
    }
    // ArangoDB folds constants first, and refuses the definition if that gives a warning.
    if (failOnWarning && root.contains(ComputedValues::dividesConstants)) {
      throw SimulatedError.notImplemented("failOnWarning with a division of constants");
    }
  }

  private static boolean dividesConstants(Node node) {
    return (node.is(NodeType.DIVISION) || node.is(NodeType.MODULUS))
        && !node.contains(
            part ->
                part.is(NodeType.PARAMETER)
                    || part.is(NodeType.CALL)
                    || part.is(NodeType.REFERENCE));
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw invalid(problem);
    }
  }

  private static SimulatedError invalid(String problem) {
    return ErrorCode.BAD_PARAMETER.withMessage(
        "Error when validating computedValues: invalid 'computedValues' entry: " + problem);
  }
}
