package io.arangomcp.simulator.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks analyzer definitions and fills in their defaults, as ArangoDB stores them. */
public final class AnalyzerDefinitions {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final List<String> LANGUAGES =
      List.of("de", "en", "es", "fi", "fr", "it", "nl", "no", "pt", "ru", "sv", "zh");
  private static final List<String> FEATURES = List.of("frequency", "position", "norm", "offset");
  private static final Set<String> CASES = Set.of("lower", "upper", "none");

  private AnalyzerDefinitions() {}

  /** The analyzers that every database has. */
  public static List<ObjectNode> builtIn() {
    List<ObjectNode> all = new ArrayList<>();
    all.add(definition("identity", "identity", JSON.objectNode(), List.of("frequency", "norm")));
    for (String language : LANGUAGES) {
      ObjectNode properties = JSON.objectNode().put("locale", language).put("case", "lower");
      properties.putArray("stopwords");
      properties.put("accent", false).put("stemming", !language.equals("zh"));
      all.add(definition("text_" + language, "text", properties, FEATURES.subList(0, 3)));
    }
    return all;
  }

  /**
   * The {@code name}, {@code type}, {@code properties} and {@code features} that a request to
   * create an analyzer stands for. The name is passed through, for the caller to check and prefix.
   */
  public static ObjectNode normalize(JsonNode request) {
    if (!request.path("type").isTextual()) {
      throw ErrorCode.BAD_PARAMETER.withMessage("invalid 'type', expecting a string");
    }
    String type = request.path("type").asText();
    return definition(
        request.path("name").asText(),
        type,
        properties(type, request.path("properties")),
        features(request.path("features")));
  }

  private static ObjectNode definition(
      String name, String type, ObjectNode properties, List<String> features) {
    ObjectNode definition = JSON.objectNode().put("name", name).put("type", type);
    definition.set("properties", properties);
    features.forEach(definition.putArray("features")::add);
    return definition;
  }

  private static List<String> features(JsonNode given) {
    List<String> names = given.valueStream().map(JsonNode::asText).toList();
    if (!(given.isArray() || given.isMissingNode()) || !FEATURES.containsAll(names)) {
      throw ErrorCode.BAD_PARAMETER.withMessage("invalid 'features': " + given);
    }
    if (names.contains("position") && !names.contains("frequency")) {
      throw ErrorCode.BAD_PARAMETER.withMessage(
          "missing feature 'frequency' required when 'position' feature is specified");
    }
    if (names.contains("offset") && !names.contains("position")) {
      throw ErrorCode.BAD_PARAMETER.withMessage(
          "missing feature 'position' required when 'offset' feature is specified");
    }
    return FEATURES.stream().filter(names::contains).toList();
  }

  private static ObjectNode properties(String type, JsonNode given) {
    Properties properties = new Properties(type, given, JSON.objectNode());
    switch (type) {
      case "identity" -> {}
      case "delimiter" -> properties.require("delimiter", JsonNode::isTextual);
      case "multi_delimiter" -> properties.require("delimiters", JsonNode::isArray);
      case "stem", "collation" -> properties.locale();
      case "norm" -> properties.locale().letterCase("none").flag("accent", true);
      case "ngram" -> properties.ngram();
      case "text" -> properties.text();
      case "stopwords" -> properties.require("stopwords", JsonNode::isArray).flag("hex", false);
      case "segmentation" ->
          properties
              .choice("break", "alpha", Set.of("all", "alpha", "graphic"))
              .letterCase("lower");
      case "pipeline" -> properties.pipeline();
      case "aql" -> properties.query();
      case "minhash",
          "classification",
          "nearest_neighbors",
          "wildcard",
          "geojson",
          "geo_s2",
          "geopoint" ->
          throw SimulatedError.notImplemented("analyzers of type " + type);
      default ->
          throw ErrorCode.NOT_IMPLEMENTED.withMessage(
              "Not implemented analyzer type '" + type + "'.");
    }
    return properties.stored();
  }

  private record Properties(String type, JsonNode given, ObjectNode stored) {
    Properties require(String name, Predicate<JsonNode> valid) {
      if (!valid.test(given.path(name))) {
        throw invalid();
      }
      stored.set(name, given.path(name));
      return this;
    }

    Properties optional(String name, JsonNode fallback, Predicate<JsonNode> valid) {
      if (given.has(name)) {
        return require(name, valid);
      }
      stored.set(name, fallback);
      return this;
    }

    Properties flag(String name, boolean fallback) {
      return optional(name, JSON.booleanNode(fallback), JsonNode::isBoolean);
    }

    Properties choice(String name, String fallback, Set<String> allowed) {
      return optional(name, JSON.textNode(fallback), value -> allowed.contains(value.asText()));
    }

    Properties letterCase(String fallback) {
      return choice("case", fallback, CASES);
    }

    Properties locale() {
      require("locale", JsonNode::isTextual);
      String ignored = type.equals("stem") ? "[_.@].*" : "[.].*";
      stored.put("locale", given.path("locale").asText().replaceFirst(ignored, ""));
      return this;
    }

    void ngram() {
      require("min", JsonNode::isNumber).require("max", JsonNode::isNumber);
      require("preserveOriginal", JsonNode::isBoolean);
      choice("streamType", "binary", Set.of("binary", "utf8"));
      Stream.of("startMarker", "endMarker")
          .forEach(marker -> optional(marker, JSON.textNode(""), JsonNode::isTextual));
    }

    void text() {
      locale().letterCase("lower");
      if (given.has("stopwordsPath")) {
        throw SimulatedError.notImplemented("stopwordsPath");
      }
      if (given.has("stopwords")) {
        require("stopwords", JsonNode::isArray);
      }
      flag("accent", false).flag("stemming", true);
      if (given.has("edgeNgram")) {
        require("edgeNgram", JsonNode::isObject);
      }
    }

    void query() {
      require("queryString", JsonNode::isTextual)
          .flag("collapsePositions", false)
          .flag("keepNull", true);
      optional("batchSize", JSON.numberNode(10), JsonNode::isNumber);
      optional("memoryLimit", JSON.numberNode(1 << 20), JsonNode::isNumber);
      if (!given.path("returnType").asText("string").equals("string")) {
        throw SimulatedError.notImplemented("an analyzer that returns anything but strings");
      }
      stored.put("returnType", "string");
    }

    void pipeline() {
      require("pipeline", stages -> stages.isArray() && !stages.isEmpty());
      ArrayNode stages = stored.putArray("pipeline");
      for (JsonNode stage : given.path("pipeline")) {
        String stageType = stage.path("type").asText();
        stages
            .addObject()
            .put("type", stageType)
            .set("properties", properties(stageType, stage.path("properties")));
      }
    }

    private SimulatedError invalid() {
      return ErrorCode.BAD_PARAMETER.withMessage(
          "Failure initializing an arangosearch analyzer instance for type '%s'. Properties '%s' was rejected by analyzer. Please check documentation for corresponding analyzer type."
              .formatted(type, given));
    }
  }
}
