package io.arangomcp.tools.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Tool;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Creates an index of any type, unless an equal one is there. */
public final class CreateIndex {
  private static final List<String> TYPES =
      List.of("persistent", "inverted", "geo", "ttl", "vector", "mdi", "mdi-prefixed", "fulltext");

  /** ArangoDB 3.12 takes these as other names for the same index; version 4 has dropped some. */
  private static final Map<String, String> OLD_NAMES =
      Map.of("hash", "persistent", "skiplist", "persistent", "zkd", "mdi");

  record Arguments(
      CollectionName collectionName,
      @Doc(
              "ArangoDB's index body: type, fields, and perhaps name, unique, sparse. Types: persistent; inverted; geo (geoJson); ttl (expireAfter, in seconds); mdi or mdi-prefixed (fieldValueTypes: \"double\", prefixFields); vector (params: metric, dimension, nLists).")
          ObjectNode indexDefinition) {
    Arguments {
      String given = indexDefinition.path("type").asText().toLowerCase(Locale.ROOT);
      String type = OLD_NAMES.getOrDefault(given, given);
      if (!TYPES.contains(type)) {
        throw Failure.ofTool(
            "index_definition needs a type, one of "
                + String.join(", ", TYPES)
                + "."
                + Texts.suggestion(given, TYPES));
      }
      JsonNode fields = indexDefinition.path("fields");
      if ((!fields.isArray() || fields.isEmpty())
          && !indexDefinition.path("includeAllFields").asBoolean()) {
        throw Failure.ofTool(
            "index_definition needs fields: an array with at least one field's name.");
      }
      indexDefinition = indexDefinition.deepCopy().put("type", type);
    }

    boolean is(String type) {
      return indexDefinition.path("type").asText().equals(type);
    }
  }

  public static final Tool<?> TOOL =
      Tool.named("create-index", Arguments.class)
          .purpose(
              "Create an index on a collection. A ttl index deletes documents, so it needs a person's confirmation. A vector index is trained on the documents that are there.")
          .policy(Category.INDEX, Effect.WRITE, Risk.MEDIUM, Reach.COLLECTION, LimitClass.CONTROL)
          .takes(SharedArgument.DATABASE_NAME)
          .confirmedWhen(
              (_, arguments) ->
                  arguments.is("ttl")
                      ? Optional.of(
                          Concern.lasting(
                              "a TTL index deletes every document whose time has passed, from now on"))
                      : Optional.empty())
          .runs((call, arguments) -> create(call.database(), arguments));

  private CreateIndex() {}

  private static JsonNode create(Database database, Arguments arguments) {
    requireSupport(database, arguments);

    Request request =
        Request.post("_api", "index")
            .parameter("collection", arguments.collectionName())
            .body(arguments.indexDefinition());
    ObjectNode index = Indexes.described(database.administer(request), Map.of());
    String name = Json.quote(index.path("name").asText());
    String training = index.path("trainingState").asText("ready");
    // In the background, an index is also unusable for as long as its training has not begun.
    if (training.equals("unusable")
        && (index.hasNonNull("errorMessage")
            || !arguments.indexDefinition().path("inBackground").asBoolean())) {
      throw Failure.ofTool(
              "Vector index %s exists, but cannot be searched, because its training failed: %s. Add documents with vectors, or drop it with delete-index and create it with a lower nLists."
                  .formatted(name, index.path("errorMessage").asText("ArangoDB gave no reason")))
          .with("index_info", index);
    }
    String status =
        index.path("isNewlyCreated").asBoolean()
            ? "Index " + name + " was created."
            : "An equal index, " + name + ", exists already.";
    if (!training.equals("ready")) {
      status += " It cannot be searched until list-indexes gives its training_state as ready.";
    }
    return Json.object("status", status, "index_info", index);
  }

  private static void requireSupport(Database database, Arguments arguments) {
    if (arguments.is("fulltext") && database.server().version().atLeast(4, 0, 0)) {
      throw Failure.ofTool(
          "ArangoDB 4 has no fulltext index. Create an inverted index with a text analyzer, such as text_en.");
    }
    if (arguments.is("vector") && !database.server().version().atLeast(3, 12, 4)) {
      throw Failure.ofTool(
          "Vector indexes need ArangoDB 3.12.4 or later, and this is "
              + database.server().version().text()
              + ".");
    }
  }
}
