package io.arangomcp.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.Names;
import io.arangomcp.access.Query;
import io.arangomcp.access.RowStream;
import io.arangomcp.common.Json;
import io.arangomcp.gate.Category;
import io.arangomcp.gate.LimitClass;
import io.arangomcp.gate.Operation;
import io.arangomcp.gate.Risk;
import io.arangomcp.gate.Scope;
import io.arangomcp.gate.SharedArgument;
import io.arangomcp.gate.Tool;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.tools.DocumentFilter;
import io.arangomcp.tools.Missing;
import io.arangomcp.tools.UnknownFields;
import java.util.List;

/** Documents by key, or by the values of their fields. */
public final class ReadDocuments {
  private static final int BATCH_SIZE = 128;

  record ByKey(
      String collectionName, @Doc("A _key, or an _id in this collection.") String documentKeyOrId) {
    ByKey {
      Names.userCollection(collectionName);
    }
  }

  record ByFilter(
      String collectionName,
      @Doc("{field: value}; all must be equal. \"a.b\" is a nested field.") ObjectNode filters,
      @Default("100") @Range(min = 1, max = 1000) int limit,
      @Default("0") @Range(min = 0) long skip) {
    ByFilter {
      Names.userCollection(collectionName);
    }
  }

  public static final Tool<?> ONE =
      Tool.named("read-document", ByKey.class)
          .purpose("Get one whole document by its key or id.")
          .reads(Category.DOCUMENT, Scope.COLLECTION)
          .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID)
          .runs((call, arguments) -> one(call.database(), arguments));

  public static final Tool<?> MATCHING =
      Tool.named("read-documents-with-filter", ByFilter.class)
          .purpose(
              "Get whole documents whose fields equal given values. For ranges, sorting or chosen fields, use read-aql-query.")
          .policy(Category.DOCUMENT, Operation.READ, Risk.LOW, Scope.COLLECTION, LimitClass.QUERY)
          .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID)
          .runs(
              (call, arguments) ->
                  Missing.checkingCollection(
                      call.database(),
                      arguments.collectionName(),
                      () ->
                          UnknownFields.noting(
                              matching(call.database(), arguments),
                              call.database(),
                              () -> List.of(arguments.collectionName()),
                              arguments.filters())));

  private ReadDocuments() {}

  private static JsonNode one(Database database, ByKey arguments) {
    String collection = arguments.collectionName();
    String key = Names.key(collection, arguments.documentKeyOrId());
    return Json.object("document", Missing.requireDocument(database, collection, key));
  }

  private static ObjectNode matching(Database database, ByFilter arguments) {
    DocumentFilter filter = DocumentFilter.required("doc", "filters", arguments.filters());
    // One more than is wanted shows whether any are left.
    Query query =
        filter
            .bind(
                Query.of(
                    "FOR doc IN @@collection "
                        + filter.clause()
                        + " LIMIT @skip, @limit RETURN doc"))
            .bind("@collection", arguments.collectionName())
            .bind("skip", arguments.skip())
            .bind("limit", arguments.limit() + 1);
    ArrayNode documents = Json.array();
    boolean hasMore;
    try (RowStream rows = database.stream(query, BATCH_SIZE, database.runtime(query))) {
      // The gate refuses a result of this size, so whatever else was fetched would be wasted.
      long room = LimitClass.QUERY.responseBytes();
      while (room > 0 && documents.size() < arguments.limit() && rows.hasNext()) {
        JsonNode document = rows.next();
        documents.add(document);
        room -= Json.bytes(document).length;
      }
      hasMore = rows.hasNext();
    }
    String note =
        hasMore
            ? "More documents match: repeat with skip "
                + (arguments.skip() + documents.size())
                + "."
            : "No further documents match.";
    return Json.object(
        "documents", documents, "count", documents.size(), "has_more", hasMore, "note", note);
  }
}
