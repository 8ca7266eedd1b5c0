package io.arangomcp.simulator.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.aql.value.Values;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A document that a search found, and why. */
public final class Found {
  private final JsonNode document;
  private final List<Hit> hits;

  Found(JsonNode document, List<Hit> hits) {
    this.document = document;
    this.hits = hits;
  }

  public JsonNode document() {
    return document;
  }

  /** BM25(), TFIDF() or OFFSET_INFO(), given the arguments that follow the document. */
  public JsonNode apply(String function, JsonNode arguments) {
    return switch (function) {
      case "BM25" ->
          score(hit -> hit.bm25(arguments.path(0).asDouble(1.2), arguments.path(1).asDouble(0.75)));
      case "TFIDF" -> score(hit -> hit.tfidf(arguments.path(0).asBoolean()));
      default -> offsets(Json.strings(arguments.path(0)));
    };
  }

  private JsonNode score(ToDoubleFunction<Hit> scorer) {
    return Values.of((double) (float) hits.stream().mapToDouble(scorer).sum());
  }

  private JsonNode offsets(List<String> paths) {
    ArrayNode all = Values.array();
    for (String path : paths) {
      List<Hit> here =
          hits.stream().filter(hit -> String.join(".", hit.field().path()).equals(path)).toList();
      if (!here.isEmpty()) {
        ObjectNode entry =
            all.addObject().set("name", Values.strings(here.getFirst().field().path()));
        entry.set(
            "offsets",
            Values.array(
                here.stream()
                    .flatMap(hit -> hit.occurrences().stream())
                    .map(
                        token ->
                            Values.array().add(token.start()).add(token.end() - token.start()))));
      }
    }
    return all;
  }
}
