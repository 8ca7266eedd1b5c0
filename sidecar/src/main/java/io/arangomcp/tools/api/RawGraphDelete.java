package io.arangomcp.tools.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.write.DocumentOptions;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import java.util.List;
import java.util.stream.Stream;

/**
 * {@code deleteVertex} and {@code deleteEdge}, as removals in a write scope. ArangoDB's own routes
 * do not say which edges they take along, so those could not be previewed or undone.
 *
 * <p>It removes what those routes do: the document, and the edges at it that a named graph can
 * have. Unlike the transaction {@code delete-vertex}, it leaves edges outside graphs, and edges
 * that end at the edges it takes along.
 */
final class RawGraphDelete {
  private static final String EDGES_AT =
      "FOR e IN @@edges FILTER e._from == @id OR e._to == @id REMOVE e IN @@edges";

  private RawGraphDelete() {}

  /**
   * @param request what would be sent to ArangoDB's route
   */
  static JsonNode run(Database database, Request request) {
    String graph = request.segment(2);
    CollectionName collection = database.rights().collection(request.segment(4));
    String key = request.segment(5);
    boolean synced = request.hasOtherThan("waitForSync", "false");
    DocumentOptions options =
        DocumentOptions.DEFAULT.returning(false, request.hasOtherThan("returnOld", "false"));
    // ArangoDB says here if there is no such graph, or the collection is not in it.
    database.inspect(Request.get("_api", "gharial", graph, request.segment(3), collection, key));
    List<CollectionName> edgeCollections = database.server().edgesInGraphs(graph, collection);
    List<CollectionName> written =
        Stream.concat(Stream.of(collection), edgeCollections.stream()).toList();
    return database
        .writer()
        .write(
            Locks.of(List.of(), written, List.of()),
            Json.object("waitForSync", synced),
            scope -> {
              JsonNode removed =
                  scope
                      .remove(collection, List.of(Json.of(key)), options)
                      .getFirst()
                      .orThrow()
                      .reply();
              for (CollectionName edges : edgeCollections) {
                Query query =
                    Query.of(EDGES_AT).bind("@edges", edges).bind("id", removed.path("_id"));
                scope.query(scope.aql().check(query), 1);
              }
              return Json.objectWithoutNulls(
                  "error",
                  false,
                  "code",
                  synced ? 200 : 202,
                  "removed",
                  true,
                  "old",
                  removed.path("old"));
            });
  }
}
