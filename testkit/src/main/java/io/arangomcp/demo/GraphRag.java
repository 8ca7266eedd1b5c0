package io.arangomcp.demo;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testkit.ArangoHttp;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The rag profile: find an incident by vector and words, then follow the graph from it. */
final class GraphRag {
  private static final List<Object> HYBRID =
      List.of(
          "text_query", "customers charged twice for a paymnet",
          "collection_name", "incidents",
          "vector_field", "embedding",
          "view_name", "platform_text");

  private GraphRag() {}

  static void show(Launcher product, ArangoHttp database) throws IOException {
    for (JsonNode incident : database.query("FOR i IN incidents RETURN i")) {
      String text = incident.path("title").asText() + " " + incident.path("body").asText();
      database
          .patch(
              "/_api/document/" + incident.path("_id").asText(),
              Map.of("embedding", ToyEmbeddings.vector(text)))
          .ok();
    }
    try (ToyEmbeddings model = new ToyEmbeddings();
        Guide guide =
            new Guide(product.with("MCP_PROFILE", "rag").with("OPENAI_BASE_URL", model.url()))) {
      search(guide);
      answer(guide);
    }
    // With --serve the data outlives the model, without which its vectors mean nothing.
    database.query(
        "FOR i IN incidents UPDATE i WITH {embedding: null} IN incidents OPTIONS {keepNull: false}");
  }

  private static void search(Guide guide) {
    guide.step(
        "Hybrid search in the rag profile: vectors and words, fused. A toy model on loopback embeds the question.");
    JsonNode found = retrieve(guide, "limit", 3);
    for (JsonNode hit : found.at("/data/results")) {
      guide.say(
          String.format(
              Locale.ROOT,
              "%.4f  %s  %s  (found by %s)",
              hit.path("score").asDouble(),
              hit.path("_id").asText(),
              hit.at("/document/title").asText(),
              joined(hit.path("sources"), " and ")));
    }
    guide.say("Answered by runtime " + found.at("/meta/runtime"));
  }

  private static void answer(Guide guide) {
    guide.step(
        "GraphRAG: which services did that incident hit, what do they rely on, and whose are they?");
    JsonNode found =
        retrieve(
            guide,
            "candidates",
            1,
            "graph_name",
            "platform",
            "direction",
            "OUTBOUND",
            "max_depth",
            2);
    for (JsonNode hit : found.at("/data/results")) {
      JsonNode document = hit.path("document");
      guide.say(
          hit.has("path")
              ? "%s %s, of team %s  [%s]"
                  .formatted(
                      hit.path("depth").asInt() == 1 ? "It hit" : "Those rely on",
                      document.path("name").asText(),
                      document.path("team").asText(),
                      joined(hit.path("path"), " > "))
              : "%s  [%s]".formatted(document.path("title").asText(), hit.path("_id").asText()));
    }
  }

  private static JsonNode retrieve(Guide guide, Object... more) {
    return guide.call("retrieve", Stream.concat(HYBRID.stream(), Stream.of(more)).toArray());
  }

  private static String joined(JsonNode texts, String separator) {
    return texts.valueStream().map(JsonNode::asText).collect(joining(separator));
  }
}
