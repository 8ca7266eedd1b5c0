package io.arangomcp.simulator.search;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.QueryData;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The analyzers of one database, built-in and created, as one query sees them. */
public final class Analyzers {
  private final QueryData data;
  private final Map<String, Analyzer> known = new HashMap<>();

  public Analyzers(QueryData data) {
    this.data = data;
  }

  public Analyzer get(String name) {
    return known.computeIfAbsent(name, this::load);
  }

  private Analyzer load(String name) {
    JsonNode definition =
        AnalyzerDefinitions.builtIn().stream()
            .filter(builtIn -> builtIn.path("name").asText().equals(name))
            .map(JsonNode.class::cast)
            .findFirst()
            .or(() -> data.analyzer(name))
            .orElseThrow(
                () ->
                    ErrorCode.BAD_PARAMETER.withMessage(
                        "Unable to look up analyzer '" + name + "'"));
    Set<String> features =
        definition.path("features").valueStream().map(JsonNode::asText).collect(Collectors.toSet());
    return new Analyzer(
        definition.path("name").asText(), features, Tokenizers.of(definition, data));
  }
}
