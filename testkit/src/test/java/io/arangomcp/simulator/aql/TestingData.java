package io.arangomcp.simulator.aql;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.value.Values;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The least database that the engine can run on: no transactions, grants or constraints but the
 * key.
 */
final class TestingData implements QueryData {
  private static final ObjectMapper LENIENT =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .build();

  final List<JsonNode> graphs = new ArrayList<>();
  final Map<String, JsonNode> views = new HashMap<>();
  final Map<String, JsonNode> analyzers = new HashMap<>();
  Runnable lifeCheck = () -> {};
  List<Set<String>> declared;
  private final Environment environment;
  private final Map<String, CollectionInfo> collections = new TreeMap<>();
  private final Map<String, Map<String, JsonNode>> documents = new HashMap<>();
  private int ticks = 100;

  TestingData(String version, boolean cluster) {
    environment = new Environment("_system", "root", version, version.charAt(0) - '0', cluster);
  }

  static JsonNode json(String text) {
    try {
      return LENIENT.readTree(text);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  TestingData add(String name, boolean edge, JsonNode content) {
    if (collections.putIfAbsent(
            name,
            new CollectionInfo(String.valueOf(ticks++), name, edge, new ArrayList<>(), Values.NULL))
        == null) {
      documents.put(name, new LinkedHashMap<>());
      index(name, json("{type: 'primary', name: 'primary', fields: ['_key'], unique: true}"));
      if (edge) {
        index(name, json("{type: 'edge', name: 'edge', fields: ['_from', '_to'], unique: false}"));
      }
    }
    content.forEach(
        document ->
            insert(
                name, (ObjectNode) document, new WriteOptions(true, true, true, "conflict", null)));
    return this;
  }

  TestingData index(String collection, JsonNode definition) {
    collections
        .get(collection)
        .indexes()
        .add(((ObjectNode) definition).deepCopy().put("id", collection + "/" + ticks++));
    return this;
  }

  ArrayNode query(String text, JsonNode bindVars) {
    ArrayNode rows = Values.array();
    Aql.execute(text, bindVars, Values.NULL, this).forEachRemaining(rows::add);
    return rows;
  }

  ArrayNode query(String text) {
    return query(text, Values.NULL);
  }

  @Override
  public Environment environment() {
    return environment;
  }

  @Override
  public List<CollectionInfo> collections() {
    return List.copyOf(collections.values());
  }

  @Override
  public Optional<CollectionInfo> collection(String name) {
    return Optional.ofNullable(collections.get(name));
  }

  @Override
  public List<JsonNode> graphs() {
    return graphs;
  }

  @Override
  public Optional<JsonNode> view(String name) {
    return Optional.ofNullable(views.get(name));
  }

  @Override
  public Optional<JsonNode> analyzer(String name) {
    return Optional.ofNullable(analyzers.get(name));
  }

  @Override
  public void declare(Set<String> read, Set<String> write, Set<String> exclusive) {
    declared = List.of(read, write, exclusive);
  }

  @Override
  public List<JsonNode> scan(String collection) {
    return List.copyOf(documents.get(collection).values());
  }

  @Override
  public long count(String collection) {
    return documents.get(collection).size();
  }

  @Override
  public Optional<JsonNode> document(String collection, String key) {
    return Optional.ofNullable(documents.get(collection).get(key));
  }

  @Override
  public List<JsonNode> edges(String collection, String attribute, String vertexId) {
    return scan(collection).stream()
        .filter(edge -> edge.path(attribute).asText().equals(vertexId))
        .toList();
  }

  @Override
  public Change insert(String collection, ObjectNode document, WriteOptions options) {
    String key = document.path("_key").asText(String.valueOf(ticks++));
    return switch (document(collection, key).isEmpty() ? "replace" : options.overwriteMode()) {
      case "replace" -> store(collection, key, document);
      case "update" -> update(collection, key, null, document, options);
      case "ignore" -> new Change(null, null);
      default -> throw ErrorCode.UNIQUE_CONSTRAINT_VIOLATED.error();
    };
  }

  @Override
  public Change update(
      String collection, String key, String revision, ObjectNode patch, WriteOptions options) {
    ObjectNode merged = existing(collection, key, revision).deepCopy().setAll(patch);
    return store(collection, key, options.keepNull() ? merged : merged.removeNulls());
  }

  @Override
  public Change replace(
      String collection, String key, String revision, ObjectNode document, WriteOptions options) {
    existing(collection, key, revision);
    return store(collection, key, document);
  }

  @Override
  public Change remove(String collection, String key, String revision) {
    existing(collection, key, revision);
    return new Change(documents.get(collection).remove(key), null);
  }

  @Override
  public void checkAlive() {
    lifeCheck.run();
  }

  private ObjectNode existing(String collection, String key, String revision) {
    JsonNode document = document(collection, key).orElseThrow(ErrorCode.DOCUMENT_NOT_FOUND::error);
    if (revision != null && !revision.equals(document.path("_rev").asText())) {
      throw ErrorCode.CONFLICT.error();
    }
    return (ObjectNode) document;
  }

  private Change store(String collection, String key, ObjectNode content) {
    ObjectNode document =
        content
            .deepCopy()
            .put("_key", key)
            .put("_id", collection + "/" + key)
            .put("_rev", "_" + ticks++);
    return new Change(documents.get(collection).put(key, document), document);
  }
}
