package io.arangomcp.access.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.arangomcp.arango.Rows;

/**
 * The first rows of a finished query.
 *
 * @param count how many rows the query produced, fetched or not
 * @param extra ArangoDB's {@code stats} and {@code warnings}, and {@code profile} if asked for
 */
public record QueryResult(Rows fetched, long count, JsonNode extra) {
  public ArrayNode rows() {
    return fetched.parsed();
  }

  public boolean isCut() {
    return count > fetched.size();
  }
}
