package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import java.util.List;
import java.util.Set;

/** Checks the body of {@code POST /_api/index}, and fills in its defaults. */
final class IndexDefinitions {
  private static final String COMMON = "type name fields unique sparse inBackground parallelism ";
  private static final String INVERTED =
      "analyzer features includeAllFields trackListPositions searchField cache primaryKeyCache storedValues primarySort optimizeTopK "
          + ViewDefinitions.TUNING;

  private static final String VECTOR_DEFAULTS =
      """
      {"defaultNProbe": 1, "trainingIterations": 25, "numberOfDocsPerCentroid": 100,
       "nLists": {"strategy": "autoSqrt", "multiplier": 4, "minNLists": 2, "tiers": [
         {"threshold": 1000000, "fixedValue": 16384}, {"threshold": 10000000, "fixedValue": 65536},
         {"threshold": 300000000, "fixedValue": 131072}]}}
      """;

  private IndexDefinitions() {}

  /** The definition without an id or a name. */
  static ObjectNode normalize(Database database, JsonNode definition) {
    String type = definition.path("type").asText();
    if (database.store().deployment().isVersion4()
        && Set.of("hash", "skiplist", "fulltext").contains(type)) {
      throw ErrorCode.BAD_PARAMETER.withMessage("invalid index type");
    }
    JsonNode given = withoutReported(definition);
    ObjectNode index =
        Json.object()
            .put("type", type.equals("zkd") ? "mdi" : type)
            .put("unique", false)
            .put("sparse", true);
    switch (type) {
      case "persistent", "hash", "skiplist" -> {
        index
            .put("sparse", false)
            .put("deduplicate", true)
            .put("estimates", true)
            .put("cacheEnabled", false);
        fill(index, given, 32, "unique sparse deduplicate estimates cacheEnabled storedValues");
      }
      case "ttl" -> {
        fill(index.put("estimates", false), given, 1, "expireAfter estimates");
        require(
            index.path("expireAfter").isNumber() && index.path("expireAfter").asDouble() >= 0,
            "expireAfter attribute must be a number, zero or greater");
        require(!given.path("unique").asBoolean(), "a TTL index cannot be unique");
      }
      case "geo" -> {
        index
            .put("geoJson", false)
            .put("legacyPolygons", false)
            .put("bestIndexedLevel", 17)
            .put("worstIndexedLevel", 4)
            .put("maxNumCoverCells", 8);
        fill(index, given, 2, "geoJson legacyPolygons");
      }
      case "fulltext" -> fill(index.put("minLength", 2), given, 1, "minLength");
      case "mdi", "zkd", "mdi-prefixed" -> {
        boolean prefixed = type.equals("mdi-prefixed");
        fill(
            index.put("sparse", false).put("estimates", prefixed),
            given,
            32,
            "unique sparse estimates fieldValueTypes storedValues prefixFields");
        require(
            index.path("fieldValueTypes").asText().equals("double"),
            "mdi index requires `fieldValueTypes` to be set to `double`");
        require(
            prefixed != index.path("prefixFields").isEmpty(),
            "only an mdi-prefixed index has, and must have, `prefixFields`");
      }
      case "vector" -> {
        require(
            database.store().deployment().vectorIndex(),
            "vector index feature is not enabled. Run ArangoDB with `--vector-index` flag turned on.");
        vector(fill(index.put("sparse", false), given, 1, "sparse storedValues params"), given);
      }
      case "inverted" -> inverted(database, index, given);
      case "primary", "edge" -> throw ErrorCode.FORBIDDEN.error();
      default -> throw ErrorCode.BAD_PARAMETER.withMessage("invalid index type");
    }
    return index;
  }

  /** How many vectors an index with these parameters needs before it can be trained. */
  static int trainingThreshold(JsonNode params) {
    return params.at("/nLists/minNLists").asInt(params.path("nLists").asInt());
  }

  /** Drops what a listing reports and creation never reads (Indexes/IndexFactory.cpp). */
  private static JsonNode withoutReported(JsonNode definition) {
    List<String> reported =
        switch (definition.path("type").asText()) {
          case "geo" -> List.of("bestIndexedLevel", "worstIndexedLevel", "maxNumCoverCells");
          case "vector" -> List.of("trainingState", "errorMessage");
          default -> List.of();
        };
    return definition instanceof ObjectNode object
        ? Json.shallowCopy(object).remove(reported)
        : definition;
  }

  private static ObjectNode fill(ObjectNode index, JsonNode given, int mostFields, String options) {
    Json.requireKnown(given, COMMON + options);
    JsonNode fields = given.path("fields");
    require(
        fields.isArray() && !fields.isEmpty() && fields.size() <= mostFields,
        "invalid number of index attributes");
    require(
        fields.valueStream().allMatch(field -> field.isTextual() && !field.asText().isEmpty()),
        "index field names must be non-empty strings");
    List<String> names = Json.strings(fields);
    require(
        Set.copyOf(names).size() == names.size(), "duplicate attribute name in index fields list");
    require(!names.contains("_id"), "_id attribute cannot be indexed");
    Json.copyPresent(given, index, "fields " + options);
    return index.path("storedValues").isEmpty() ? index.without("storedValues") : index;
  }

  private static void vector(ObjectNode index, JsonNode given) {
    String names =
        "metric dimension nLists defaultNProbe trainingIterations numberOfDocsPerCentroid factory";
    Json.requireKnown(given.path("params"), names);
    ObjectNode params = Json.copyPresent(given.path("params"), Json.object(VECTOR_DEFAULTS), names);
    require(
        Set.of("cosine", "l2", "innerProduct").contains(params.path("metric").asText()),
        "invalid vector index metric");
    require(params.path("dimension").asInt() > 0, "dimension must be 1 or greater");
    require(trainingThreshold(params) > 0, "nLists must be 1 or greater");
    require(!given.path("unique").asBoolean(), "Vector index cannot be unique");
    index.set("params", params);
  }

  private static void inverted(Database database, ObjectNode index, JsonNode given) {
    Json.requireKnown(given, COMMON + "version " + INVERTED);
    if (given.path("version").asInt(1) != 1) {
      throw SimulatedError.notImplemented("an inverted index of another version than 1");
    }
    index.setAll(ViewDefinitions.defaultTuning());
    index
        .put("analyzer", "identity")
        .put("includeAllFields", false)
        .put("trackListPositions", false)
        .put("searchField", false)
        .put("version", 1);
    index.putArray("storedValues");
    index.putArray("optimizeTopK");
    Json.copyPresent(given, index, INVERTED);
    index.putIfAbsent("features", database.analyzers().features(index.path("analyzer").asText()));
    ObjectNode sort = index.putObject("primarySort").put("compression", "lz4");
    Json.copyPresent(given.path("primarySort"), sort, "compression cache")
        .set("fields", ViewDefinitions.sortFields(given.at("/primarySort/fields")));
    index.set("storedValues", ViewDefinitions.storedValues(given.path("storedValues")));
    ArrayNode fields = index.putArray("fields");
    for (JsonNode field : given.path("fields")) {
      ObjectNode entry =
          field instanceof ObjectNode object ? object.deepCopy() : Json.object().set("name", field);
      require(entry.path("name").isTextual(), "an inverted index field needs a name");
      if (entry.hasNonNull("analyzer")) {
        entry.putIfAbsent(
            "features", database.analyzers().features(entry.path("analyzer").asText()));
      }
      fields.add(entry);
    }
    require(
        !fields.isEmpty() || index.path("includeAllFields").asBoolean(),
        "an inverted index needs fields");
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw ErrorCode.BAD_PARAMETER.withMessage(problem);
    }
  }
}
