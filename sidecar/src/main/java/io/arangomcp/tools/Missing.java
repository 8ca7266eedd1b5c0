package io.arangomcp.tools;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Database;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.List;
import java.util.function.Supplier;

/** The contract reports a missing collection as a tool's own error, not by ArangoDB's number. */
public final class Missing {
  private Missing() {}

  /**
   * Runs work on one collection. It costs a further request only if the collection turns out to be
   * missing.
   */
  public static <T> T checkingCollection(Database database, String collection, Supplier<T> work) {
    try {
      return work.get();
    } catch (Failure e) {
      if (e.errorNumber() != ErrorNumbers.COLLECTION_OR_VIEW_NOT_FOUND) {
        throw e;
      }
      List<String> names =
          database.collections().stream().map(found -> found.path("name").asText()).toList();
      if (names.contains(collection)) {
        throw e;
      }
      Failure missing =
          Failure.ofTool(
              "There is no collection %s in database %s.%s"
                  .formatted(
                      Json.quote(collection),
                      Json.quote(database.name()),
                      Texts.suggestion(
                          collection,
                          names.stream().filter(name -> !name.startsWith("_")).toList())));
      missing.details().setAll(e.details());
      throw e.details().has("transaction_aborted")
          ? missing.adding("The transaction was aborted, and nothing in it was kept.")
          : missing;
    }
  }

  public static JsonNode requireDocument(Database database, String collection, String key) {
    return checkingCollection(database, collection, () -> database.document(collection, key))
        .orElseThrow(
            () ->
                Failure.ofTool(
                    "Collection %s has no document with the key %s."
                        .formatted(Json.quote(collection), Json.quote(key))));
  }

  public static JsonNode indexesOf(Database database, String collection) {
    Request request = Request.get("_api", "index").parameter("collection", collection);
    return checkingCollection(database, collection, () -> database.inspect(collection, request))
        .path("indexes");
  }

  /** Reads one of the routes below a collection, such as {@code properties}. */
  public static JsonNode inspectCollection(Database database, String collection, String route) {
    return checkingCollection(
        database,
        collection,
        () -> database.inspect(collection, Request.get("_api", "collection", collection, route)));
  }
}
