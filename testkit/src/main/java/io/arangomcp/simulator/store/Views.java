package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database's views. They hold no data: a search reads the linked collections. */
public final class Views {
  private final Database database;

  Views(Database database) {
    this.database = database;
  }

  /** The names of the collections that a view, or a request to change one, refers to. */
  public static List<String> collectionsOf(JsonNode view) {
    return Stream.concat(
            view.path("links").propertyStream().map(Map.Entry::getKey),
            view.path("indexes").valueStream().map(index -> index.path("collection").asText()))
        .toList();
  }

  public List<ObjectNode> all() {
    return List.copyOf(database.catalog().views().values());
  }

  public Optional<ObjectNode> find(String nameOrId) {
    return all().stream()
        .filter(
            view ->
                view.path("name").asText().equals(nameOrId)
                    || view.path("id").asText().equals(nameOrId))
        .findFirst();
  }

  public ObjectNode require(String nameOrId) {
    return find(nameOrId).orElseThrow(ErrorCode.DATA_SOURCE_NOT_FOUND::error);
  }

  public ObjectNode create(JsonNode given) {
    synchronized (database) {
      requireAvailable(given.path("name").asText());
      return store(ViewDefinitions.create(database, given));
    }
  }

  public ObjectNode change(String name, JsonNode given, boolean partial) {
    synchronized (database) {
      return store(ViewDefinitions.change(database, require(name), given, partial));
    }
  }

  public ObjectNode rename(String name, String newName) {
    synchronized (database) {
      ObjectNode view = require(name);
      if (!view.path("name").asText().equals(newName)) {
        requireAvailable(newName);
      }
      drop(name);
      return store(view.deepCopy().put("name", newName));
    }
  }

  public void drop(String name) {
    database.change(
        catalog -> catalog.withViews(catalog.views().minus(require(name).path("name").asText())));
  }

  /** Follows a collection to its new name, or forgets it if there is none. */
  void relink(String collection, @Nullable String newName) {
    rewrite(
        view -> {
          JsonNode link =
              view.path("links") instanceof ObjectNode links ? links.remove(collection) : null;
          if (link != null && newName != null) {
            view.withObjectProperty("links").set(newName, link);
          }
          if (view.path("indexes") instanceof ArrayNode indexes) {
            Predicate<JsonNode> affected =
                index -> index.path("collection").asText().equals(collection);
            if (newName == null) {
              indexes.removeIf(affected);
            } else {
              indexes
                  .valueStream()
                  .filter(affected)
                  .forEach(index -> ((ObjectNode) index).put("collection", newName));
            }
          }
        });
  }

  void forgetIndex(String collection, String index) {
    rewrite(
        view -> {
          if (view.path("indexes") instanceof ArrayNode indexes) {
            indexes.removeIf(
                Json.object().put("collection", collection).put("index", index)::equals);
          }
        });
  }

  private void rewrite(Consumer<ObjectNode> edit) {
    synchronized (database) {
      for (ObjectNode view : all()) {
        ObjectNode copy = view.deepCopy();
        edit.accept(copy);
        store(copy);
      }
    }
  }

  private void requireAvailable(String name) {
    Names.requireDataSourceName("view", name, false);
    database.catalog().requireUnused(name);
  }

  private ObjectNode store(ObjectNode view) {
    database.change(
        catalog -> catalog.withViews(catalog.views().plus(view.path("name").asText(), view)));
    return view;
  }
}
