package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A named graph's definition. {@code settings} are its sharding options and its revision. */
public record Graph(
    String name, List<Edges> edges, NavigableSet<String> orphans, ObjectNode settings) {
  /** An edge definition. */
  public record Edges(String collection, NavigableSet<String> from, NavigableSet<String> to) {
    public static Edges of(JsonNode given) {
      if (!given.path("collection").isTextual()
          || !given.path("from").isArray()
          || !given.path("to").isArray()) {
        throw ErrorCode.GRAPH_CREATE_MALFORMED_EDGE_DEFINITION.error();
      }
      return new Edges(
          given.path("collection").asText(), names(given.path("from")), names(given.path("to")));
    }

    Stream<String> vertices() {
      return Stream.concat(from.stream(), to.stream());
    }

    ObjectNode toJson() {
      ObjectNode json = Json.object().put("collection", collection).set("from", Json.array(from));
      return json.set("to", Json.array(to));
    }
  }

  static Graph of(String name, JsonNode definition, ObjectNode settings) {
    return new Graph(
        name,
        definition.path("edgeDefinitions").valueStream().map(Edges::of).toList(),
        names(definition.path("orphanCollections")),
        settings);
  }

  public NavigableSet<String> edgeCollections() {
    return edges.stream().map(Edges::collection).collect(Collectors.toCollection(TreeSet::new));
  }

  public NavigableSet<String> vertexCollections() {
    return Stream.concat(edges.stream().flatMap(Edges::vertices), orphans.stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public List<String> collections() {
    return Stream.concat(vertexCollections().stream(), edgeCollections().stream()).toList();
  }

  /** As the HTTP API shows it. */
  public ObjectNode toJson() {
    return document().put("name", name);
  }

  /** As {@code _graphs} holds it. */
  ObjectNode document() {
    ObjectNode document = Json.shallowCopy(settings).put("_key", name);
    document.set("edgeDefinitions", Json.array(edges.stream().map(Edges::toJson).toList()));
    return document.set("orphanCollections", Json.array(orphans));
  }

  /** Vertex collections that no definition names any longer become orphans. */
  Graph withEdges(List<Edges> changed) {
    NavigableSet<String> unused = vertexCollections();
    changed.stream().flatMap(Edges::vertices).forEach(unused::remove);
    return new Graph(
        name,
        changed.stream().sorted(Comparator.comparing(Edges::collection)).toList(),
        unused,
        settings);
  }

  Graph withOrphans(Stream<String> changed) {
    return new Graph(name, edges, changed.collect(Collectors.toCollection(TreeSet::new)), settings);
  }

  private static NavigableSet<String> names(JsonNode given) {
    return new TreeSet<>(Json.strings(given));
  }
}
