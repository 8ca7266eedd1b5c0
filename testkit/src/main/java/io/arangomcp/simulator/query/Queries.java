package io.arangomcp.simulator.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.store.Database;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The server's lists of running and of slow queries. */
public final class Queries {
  private final Map<String, RunningQuery> running = new LinkedHashMap<>();
  private final Map<String, ObjectNode> tracking = new HashMap<>();
  private final List<ObjectNode> slow = new ArrayList<>();

  public synchronized int count() {
    return running.size();
  }

  /** Those of one database, or of all if it is null. */
  public synchronized List<RunningQuery> running(@Nullable Database database) {
    return running.values().stream()
        .filter(query -> database == null || query.request().database().equals(database))
        .filter(query -> tracking(query.request().database()).path("enabled").asBoolean())
        .toList();
  }

  public synchronized List<ObjectNode> slow(@Nullable Database database) {
    return slow.stream().filter(entry -> belongs(entry, database)).toList();
  }

  public synchronized void clearSlow(@Nullable Database database) {
    slow.removeIf(entry -> belongs(entry, database));
  }

  /** The body of {@code GET /_api/query/properties}. */
  public synchronized ObjectNode tracking(Database database) {
    return tracking.computeIfAbsent(
        database.name(),
        _ ->
            Json.object()
                .put("enabled", true)
                .put("trackSlowQueries", true)
                .put("trackBindVars", true)
                .put("maxSlowQueries", 64)
                .put("slowQueryThreshold", 10)
                .put("slowStreamingQueryThreshold", 10)
                .put("maxQueryStringLength", 4096));
  }

  public synchronized ObjectNode changeTracking(Database database, JsonNode changes) {
    String names =
        "enabled trackSlowQueries trackBindVars maxSlowQueries slowQueryThreshold slowStreamingQueryThreshold maxQueryStringLength";
    tracking.put(database.name(), Json.copyPresent(changes, tracking(database).deepCopy(), names));
    return tracking(database);
  }

  /** The query's entry in a list, cut down as the tracking properties say. */
  public ObjectNode describe(RunningQuery query) {
    ObjectNode properties = tracking(query.request().database());
    ObjectNode entry = query.describe();
    String text = entry.path("query").asText();
    int limit = Math.max(0, properties.path("maxQueryStringLength").asInt());
    if (text.length() > limit) {
      entry.put("query", text.substring(0, limit) + "... (" + (text.length() - limit) + ")");
    }
    return properties.path("trackBindVars").asBoolean()
        ? entry
        : entry.set("bindVars", Json.object());
  }

  public synchronized void killAll() {
    running.values().forEach(RunningQuery::kill);
    slow.clear();
  }

  synchronized void add(RunningQuery query) {
    running.put(query.id(), query);
  }

  synchronized void finish(RunningQuery query, int exitCode) {
    Database database = query.request().database();
    ObjectNode properties = tracking(database);
    double threshold =
        properties
            .path(query.streams() ? "slowStreamingQueryThreshold" : "slowQueryThreshold")
            .asDouble();
    boolean tracked =
        properties.path("enabled").asBoolean() && properties.path("trackSlowQueries").asBoolean();
    if (running.remove(query.id()) != null && tracked && query.seconds() >= threshold) {
      slow.add(
          describe(query)
              .put("state", query.isKilled() ? "killed" : "finished")
              .put("exitCode", exitCode));
      if (slow(database).size() > properties.path("maxSlowQueries").asInt()) {
        slow.remove(slow(database).getFirst());
      }
    }
  }

  private static boolean belongs(ObjectNode entry, @Nullable Database database) {
    return database == null || entry.path("database").asText().equals(database.name());
  }
}
