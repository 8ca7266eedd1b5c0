package io.arangomcp.simulator.search;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.QueryData;
import java.util.List;
import java.util.Map;

/** Which fields of which collections a View indexes, and with which analyzers. */
public record View(JsonNode properties, QueryData data) {
  public static View named(String name, QueryData data) {
    return new View(
        data.view(name).orElseThrow(() -> ErrorCode.DATA_SOURCE_NOT_FOUND.withDetail(name)), data);
  }

  public List<String> collections() {
    return isAlias()
        ? properties.path("indexes").findValuesAsText("collection").stream().distinct().toList()
        : properties.path("links").propertyStream().map(Map.Entry::getKey).toList();
  }

  /** A search-alias View knows each field's analyzer, so a query need not name it. */
  public boolean isAlias() {
    return properties.path("type").asText().equals("search-alias");
  }
}
