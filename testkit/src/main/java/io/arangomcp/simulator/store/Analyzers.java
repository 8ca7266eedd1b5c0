package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.search.AnalyzerDefinitions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The analyzers that a database can use: the built-in ones, its own, and those of {@code _system}.
 */
public final class Analyzers {
  private static final String SYSTEM_PREFIX = "_system::";

  private final Database database;

  Analyzers(Database database) {
    this.database = database;
  }

  public List<ObjectNode> all() {
    List<ObjectNode> all = new ArrayList<>(AnalyzerDefinitions.builtIn());
    all.addAll(database.catalog().analyzers().values());
    if (!database.isSystem()) {
      all.addAll(database.store().database("_system").catalog().analyzers().values());
    }
    return all;
  }

  /** One that a user created. */
  public Optional<ObjectNode> findCustom(String name) {
    String full = fullName(name);
    Database owner =
        full.startsWith(SYSTEM_PREFIX) ? database.store().database("_system") : database;
    return Optional.ofNullable(owner.catalog().analyzers().get(full));
  }

  public Optional<ObjectNode> find(String name) {
    return AnalyzerDefinitions.builtIn().stream()
        .filter(analyzer -> analyzer.path("name").asText().equals(name))
        .findFirst()
        .or(() -> findCustom(name));
  }

  public ObjectNode require(String name) {
    return find(name)
        .orElseThrow(
            () ->
                ErrorCode.DOCUMENT_NOT_FOUND.withMessage(
                    "Analyzer '" + fullName(name) + "' not found"));
  }

  /** Creates the analyzer unless an equal one has its name, and says whether it did. */
  public boolean ensure(JsonNode given) {
    String name = given.path("name").asText();
    String prefix = database.name() + "::";
    if (!fullName(name).startsWith(prefix)) {
      throw ErrorCode.FORBIDDEN.withMessage(
          "Database in analyzer name does not match current database");
    }
    if (!fullName(name).substring(prefix.length()).matches("[A-Za-z][A-Za-z0-9_-]{0,253}")) {
      throw ErrorCode.BAD_PARAMETER.withMessage(
          "invalid characters in analyzer name '" + name + "'");
    }
    ObjectNode analyzer = AnalyzerDefinitions.normalize(given).put("name", fullName(name));
    synchronized (database) {
      ObjectNode existing = find(name).orElse(null);
      if (existing == null) {
        database.change(
            catalog -> catalog.withAnalyzers(catalog.analyzers().plus(fullName(name), analyzer)));
      } else if (!meaning(existing).equals(meaning(analyzer))) {
        throw ErrorCode.BAD_PARAMETER.withMessage(
            "Name collision detected while registering an arangosearch analyzer.");
      }
      return existing == null;
    }
  }

  /** Returns the dropped analyzer's full name. */
  public String drop(String name, boolean force) {
    String full = require(name).path("name").asText();
    if (!database.catalog().analyzers().containsKey(full)) {
      throw ErrorCode.FORBIDDEN.withMessage(
          "insufficient rights while removing analyzer '" + full + "'");
    }
    Stream<ObjectNode> users =
        Stream.concat(
            database.views().all().stream(),
            database.collections().stream().flatMap(collection -> collection.indexes().stream()));
    if (!force && users.flatMap(Analyzers::namedIn).map(this::fullName).anyMatch(full::equals)) {
      throw ErrorCode.CONFLICT.withMessage(
          "analyzer in-use while removing arangosearch analyzer '" + full + "'");
    }
    database.change(catalog -> catalog.withAnalyzers(catalog.analyzers().minus(full)));
    return full;
  }

  /** The features of an analyzer that a link or an index names, which must exist. */
  JsonNode features(String name) {
    return find(name)
        .orElseThrow(() -> ErrorCode.BAD_PARAMETER.withMessage("analyzer '" + name + "' not found"))
        .path("features");
  }

  static Stream<String> namedIn(JsonNode definition) {
    return Stream.concat(
            definition.findValues("analyzers").stream().flatMap(JsonNode::valueStream),
            definition.findValues("analyzer").stream())
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText);
  }

  private static String meaning(ObjectNode analyzer) {
    return Json.canonical(Json.shallowCopy(analyzer).without("name"));
  }

  private String fullName(String name) {
    if (name.startsWith("::")) {
      return "_system" + name;
    }
    return name.contains("::") ? name : database.name() + "::" + name;
  }
}
