package io.arangomcp.simulator.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.SimulatedError;

/**
 * Parses, explains and runs AQL. Reply bodies lack {@code error} and {@code code}. {@code bindVars}
 * and {@code options} are as the request gave them, and may be missing or null nodes.
 */
@SuppressWarnings("DoNotCallSuggester")
public final class Aql {
  private Aql() {}

  /** The body of {@code POST /_api/query}. */
  public static ObjectNode parse(String text, QueryData data) {
    throw SimulatedError.notImplemented("parsing AQL");
  }

  /** The body of {@code POST /_api/explain}. */
  public static ObjectNode explain(
      String text, JsonNode bindVars, JsonNode options, QueryData data) {
    throw SimulatedError.notImplemented("explaining AQL");
  }

  /** Checks the query and declares its collections at once; the rows come lazily. */
  public static QueryRun execute(String text, JsonNode bindVars, JsonNode options, QueryData data) {
    throw SimulatedError.notImplemented("running AQL");
  }
}
