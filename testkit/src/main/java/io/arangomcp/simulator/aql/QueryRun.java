package io.arangomcp.simulator.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Iterator;
import java.util.Set;

/** A query under way. Work, writes included, happens only as rows are asked for. */
public interface QueryRun extends Iterator<JsonNode> {
  boolean modifies();

  Set<String> readCollections();

  Set<String> writtenCollections();

  /**
   * A cursor reply's {@code extra}, for the work done so far: {@code warnings} and {@code stats}
   * (with {@code fullCount} if asked for), and {@code profile} and {@code plan} when profiling.
   */
  ObjectNode extra();
}
