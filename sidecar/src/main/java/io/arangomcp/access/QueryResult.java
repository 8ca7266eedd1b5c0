package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;

/**
 * The first rows of a finished query.
 *
 * @param count how many rows the query produced, fetched or not
 * @param extra ArangoDB's {@code stats} and {@code warnings}, and {@code profile} if asked for
 */
public record QueryResult(ArrayNode rows, long count, JsonNode extra) {
  public boolean isCut() {
    return count > rows.size();
  }
}
