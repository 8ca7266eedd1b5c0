package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a drop or truncate would destroy, found by looking and never by trying. */
final class Losses {
  static final String NOT_KEPT = "what is dropped or truncated is not kept";

  private static final Set<String> DROPPABLE =
      Set.of("_api/collection", "_api/database", "_api/gharial", "_api/view", "_api/analyzer");

  private Losses() {}

  static boolean isDrop(Request request) {
    return request.method().equals("DELETE")
        && (request.route().equals("_api/index")
            || (DROPPABLE.contains(request.route()) && request.segment(3).isEmpty()));
  }

  /**
   * The {@code action}, the {@code name} of its object, and the {@code documents} in all and for
   * each of the {@code collections}. Empty if the request is no drop or truncate.
   */
  static Optional<ObjectNode> of(Database database, Request request) {
    String name = request.segment(2);
    if (request.route().equals("_api/collection") && request.segment(3).equals("truncate")) {
      return Optional.of(loss("truncate collection", name, database, List.of(name)));
    }
    if (!isDrop(request)) {
      return Optional.empty();
    }
    return Optional.of(
        switch (request.route()) {
          case "_api/collection" -> loss("drop collection", name, database, List.of(name));
          case "_api/database" -> {
            Database dropped = database.other(name);
            yield loss("drop database", name, dropped, userCollections(dropped));
          }
          case "_api/gharial" -> loss("drop graph", name, database, droppedWith(database, request));
          case "_api/index" -> definition(database, "index", name, request.segment(3));
          default -> definition(database, request.segment(1), name);
        });
  }

  private static List<String> userCollections(Database database) {
    return database.collections().stream()
        .map(collection -> collection.path("name").asText())
        .filter(name -> !name.startsWith("_"))
        .toList();
  }

  /** ArangoDB keeps the collections that another graph uses. */
  private static Set<String> droppedWith(Database database, Request request) {
    String name = request.segment(2);
    JsonNode graph = database.inspect(Request.get("_api", "gharial", name)).path("graph");
    if (!request.hasOtherThan("dropCollections", "false")) {
      return Set.of();
    }
    Set<String> dropped = new TreeSet<>(Listings.collectionsOfGraph(graph));
    // Hidden graphs hold their collections too, so the list is taken unfiltered.
    Request all = Request.get("_api", "gharial");
    for (JsonNode other :
        database.client().json(database.name(), all, database.deadline()).path("graphs")) {
      if (!other.path("_key").asText().equals(name)) {
        Listings.collectionsOfGraph(other).forEach(dropped::remove);
      }
    }
    return dropped;
  }

  /** Fails as the drop would if there is no such thing. */
  private static ObjectNode definition(Database database, String kind, String... path) {
    database.inspect(
        path.length == 1
            ? Request.get("_api", kind, path[0])
            : Request.get("_api", kind, path[0], path[1]));
    return loss("drop " + kind, String.join("/", path), database, List.of());
  }

  private static ObjectNode loss(
      String action, String name, Database database, Collection<String> collections) {
    ObjectNode each = Json.object();
    for (String collection : collections) {
      Request count = Request.get("_api", "collection", collection, "count");
      each.put(collection, database.read(collection, count).path("count").asLong());
    }
    return Json.object(
        "action", action,
        "name", name,
        "documents", each.valueStream().mapToLong(JsonNode::asLong).sum(),
        "collections", each);
  }
}
