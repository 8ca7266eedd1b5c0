package io.arangomcp.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/**
 * The software platform of an imaginary web shop: {@code teams}, {@code services}, {@code runbooks}
 * and {@code incidents}; the graph {@code platform}, whose edges are {@code depends_on} (service to
 * service) and {@code affects} (incident to service); and the View {@code platform_text} over the
 * prose.
 */
public final class SampleData {
  /** The usual name of the database that holds the sample. */
  public static final String DATABASE = "platform";

  private static final ObjectMapper JSON = new ObjectMapper();

  private SampleData() {}

  /**
   * Loads the sample into any ArangoDB, creating the database if it is missing. Loading again puts
   * the sample's documents back and leaves any others alone.
   */
  public static void load(URI url, String user, String password, String database) {
    ArangoHttp server = ArangoHttp.of(url, user, password);
    ArangoHttp http = server.database(database);
    if (http.get("/_api/database/current").status() != 200) {
      server.post("/_api/database", Map.of("name", database)).ok();
    }

    JsonNode definitions = read("definitions.json").getFirst();
    for (JsonNode name : definitions.path("collections")) {
      ensure(http, "/_api/collection", JSON.createObjectNode().set("name", name));
      fill(http, name.asText());
    }
    ensure(http, "/_api/gharial", definitions.path("graph"));
    for (JsonNode edges : definitions.at("/graph/edgeDefinitions")) {
      fill(http, edges.path("collection").asText());
    }
    for (Map.Entry<String, JsonNode> index : definitions.path("indexes").properties()) {
      http.post("/_api/index?collection=" + index.getKey(), index.getValue()).ok();
    }
    JsonNode view = definitions.path("view");
    ensure(http, "/_api/view", view);
    // A View catches up in the background; this waits until it has.
    http.query(
        "FOR d IN @@view SEARCH true OPTIONS {waitForSync: true} LIMIT 1 RETURN 1",
        Map.of("@view", view.path("name")));
  }

  private static void ensure(ArangoHttp http, String path, JsonNode definition) {
    if (http.get(path + "/" + definition.path("name").asText()).status() == 404) {
      http.post(path, definition).ok();
    }
  }

  private static void fill(ArangoHttp http, String collection) {
    String path = "/_api/document/" + collection + "?overwriteMode=replace";
    for (JsonNode outcome : http.post(path, read(collection + ".jsonl")).ok()) {
      if (outcome.path("error").asBoolean()) {
        throw new IllegalStateException("Cannot load " + collection + ": " + outcome);
      }
    }
  }

  private static List<JsonNode> read(String file) {
    try (InputStream in = SampleData.class.getResourceAsStream("sample/" + file)) {
      return JSON.readerFor(JsonNode.class).<JsonNode>readValues(in).readAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
