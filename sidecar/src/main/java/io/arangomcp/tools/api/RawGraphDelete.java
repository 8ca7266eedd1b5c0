package io.arangomcp.tools.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.aql.QueryGuard;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.write.DocumentOptions;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * {@code deleteVertex} and {@code deleteEdge}, as removals in a write scope. ArangoDB's own routes
 * do not say which edges they take along, so those could not be previewed or undone.
 *
 * <p>Those routes leave edges outside graphs dangling. This removes what the transaction {@code
 * delete-vertex} does: the edges at the document in any collection, the edges at those, and so on.
 * It cannot stop a later writer from adding one.
 */
final class RawGraphDelete {
  private static final String EDGES_AT = "FOR e IN @@edges FILTER e._from IN @ids OR e._to IN @ids";

  /**
   * @param ends the ids of a document and of every edge that depends on it
   * @param holders the collections that have those edges
   */
  private record Dependents(Set<String> ends, Set<CollectionName> holders) {
    static Dependents of(String id, List<CollectionName> edgeCollections, QueryGuard aql) {
      Set<String> ends = new TreeSet<>(Set.of(id));
      Set<CollectionName> holders = new TreeSet<>(CharSequence::compare);
      Query edgesAt = Query.of("RETURN (" + EDGES_AT + " RETURN e._id)");
      for (List<String> latest = List.of(id); !latest.isEmpty(); ) {
        List<String> next = new ArrayList<>();
        for (CollectionName edges : edgeCollections) {
          Query query = edgesAt.bind("@edges", edges).bind("ids", latest);
          for (String found : Json.strings(aql.check(query).read(1).rows().path(0))) {
            holders.add(edges);
            if (ends.add(found)) {
              next.add(found);
            }
          }
        }
        latest = next;
      }
      return new Dependents(ends, holders);
    }
  }

  private RawGraphDelete() {}

  /**
   * @param request what would be sent to ArangoDB's route
   */
  static JsonNode run(Database database, Request request) {
    String graph = request.segment(2);
    String kind = request.segment(3);
    CollectionName collection = database.rights().collection(request.segment(4));
    String key = request.segment(5);
    boolean synced = request.hasOtherThan("waitForSync", "false");
    DocumentOptions options =
        DocumentOptions.DEFAULT.returning(false, request.hasOtherThan("returnOld", "false"));
    // ArangoDB says here if there is no such graph, or the collection is not in it.
    String id =
        database
            .inspect(Request.get("_api", "gharial", graph, kind, collection, key))
            .path(kind)
            .path("_id")
            .asText();
    List<CollectionName> edgeCollections =
        database.rights().collections(database.server().edgeCollections());
    List<CollectionName> written =
        Stream.concat(
                Stream.of(collection),
                Dependents.of(id, edgeCollections, database.aql()).holders().stream())
            .toList();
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
              // Looked for again, since the first look was outside the transaction.
              Dependents dependents = Dependents.of(id, edgeCollections, scope.aql());
              for (CollectionName edges : dependents.holders()) {
                Query query =
                    Query.of(EDGES_AT + " REMOVE e IN @@edges")
                        .bind("@edges", edges)
                        .bind("ids", dependents.ends());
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
