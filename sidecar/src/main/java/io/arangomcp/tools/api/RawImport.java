package io.arangomcp.tools.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.access.channel.Written;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.write.DocumentOptions;
import io.arangomcp.access.write.WriteScope;
import io.arangomcp.arango.CollectionTypes;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.tools.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * {@code importData}, as inserts in a write scope. ArangoDB's own route joins no transaction and
 * does not say which documents it wrote, so nothing could be previewed or undone.
 *
 * <p>The options, the counts and the positions in {@code details} are that route's. The reason for
 * a refusal is the document API's, which says more.
 */
final class RawImport {
  private static final int INVALID_DOCUMENT_TYPE = 1227;
  private static final int INVALID_EDGE = 1233;
  private static final int LONGEST_QUOTE = 255;

  private final ObjectNode arguments;
  private final List<String> refusals = new ArrayList<>();
  private int created;
  private int updated;
  private int ignored;

  private RawImport(ObjectNode arguments) {
    this.arguments = arguments;
  }

  static JsonNode run(Database database, ObjectNode arguments) {
    return new RawImport(arguments).into(database);
  }

  private JsonNode into(Database database) {
    CollectionName collection = database.rights().collection(arguments.path("collection").asText());
    List<JsonNode> documents =
        wellFormed(
            Stored.about(database, collection, "properties").path("type").asInt()
                == CollectionTypes.EDGE);
    database
        .writer()
        .write(
            Locks.writing(collection),
            Json.objectWithoutNulls("waitForSync", arguments.path("waitForSync")),
            scope -> insert(scope, collection, documents));
    ObjectNode answer =
        Json.object(
            "error", false,
            "created", created,
            "errors", refusals.size(),
            "empty", 0,
            "updated", updated,
            "ignored", ignored,
            "details", refusals);
    if (!refusals.isEmpty()) {
      throw new Failure(
              FailureCode.PARTIAL_FAILURE,
              "ArangoDB refused %d of the documents. The others were written."
                  .formatted(refusals.size()))
          .with("result", answer);
    }
    return answer;
  }

  /** ArangoDB counts the malformed ones from 1. */
  private List<JsonNode> wellFormed(boolean edges) {
    List<JsonNode> documents = new ArrayList<>();
    int position = 0;
    for (JsonNode given : arguments.path(Route.BODY)) {
      position++;
      JsonNode document = edges && given.isObject() ? withPrefixes(given) : given;
      if (!document.isObject()) {
        malformed(
            position, document, INVALID_DOCUMENT_TYPE, "invalid JSON type (expecting object)");
      } else if (edges
          && !(document.path("_from").isTextual() && document.path("_to").isTextual())) {
        malformed(position, document, INVALID_EDGE, "missing '_from' or '_to' attribute");
      } else {
        documents.add(document);
      }
    }
    return documents;
  }

  private ObjectNode withPrefixes(JsonNode given) {
    ObjectNode edge = Json.shallowCopy(given);
    for (String end : List.of("from", "to")) {
      String prefix = arguments.path(end + "Prefix").asText("");
      JsonNode key = edge.path("_" + end);
      if (!prefix.isEmpty()
          && (key.isIntegralNumber() || (key.isTextual() && !key.asText().contains("/")))) {
        edge.put("_" + end, prefix + (prefix.endsWith("/") ? "" : "/") + key.asText());
      }
    }
    return edge;
  }

  private void malformed(int position, JsonNode document, int errorNumber, String why) {
    refuse(position, document, why);
    if (arguments.path("complete").asBoolean()) {
      throw Failure.ofArango(errorNumber, 0, refusals.getLast()).adding("Nothing was changed.");
    }
  }

  /** ArangoDB counts the well-formed ones among themselves, from 0. */
  private List<Written> insert(
      WriteScope scope, CollectionName collection, List<JsonNode> documents) {
    String onDuplicate = arguments.path("onDuplicate").asText();
    // Unlike an insert's mode of that name, an import's "ignore" covers every unique index.
    DocumentOptions options =
        Set.of("update", "replace").contains(onDuplicate)
            ? DocumentOptions.DEFAULT.overwriting(onDuplicate)
            : DocumentOptions.DEFAULT;
    List<Written> outcomes = scope.insert(collection, documents, options);
    for (int position = 0; position < outcomes.size(); position++) {
      Written outcome = outcomes.get(position);
      if (outcome.errorNumber() == ErrorNumbers.UNIQUE_CONSTRAINT_VIOLATED
          && onDuplicate.equals("ignore")) {
        ignored++;
      } else if (outcome.failed() && !arguments.path("complete").asBoolean()) {
        String why = outcome.reply().path("errorMessage").asText();
        refuse(
            position, documents.get(position), "creating document failed with error '" + why + "'");
      } else if (outcome.orThrow().reply().has("_oldRev")) {
        updated++;
      } else {
        created++;
      }
    }
    return outcomes;
  }

  private void refuse(int position, JsonNode document, String why) {
    refusals.add(
        "at position %d: %s, offending document: %s"
            .formatted(position, why, Json.abbreviate(document, LONGEST_QUOTE)));
  }
}
