package io.arangomcp.simulator.aql;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.aql.run.Pipeline;
import io.arangomcp.simulator.aql.value.Source;
import io.arangomcp.simulator.aql.value.Values;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query under way, and the figures about it. */
final class Execution implements QueryRun {
  private final BoundQuery query;
  private final QueryContext context;
  private final Source<JsonNode> results;
  private @Nullable JsonNode upcoming;
  private long nanoseconds;
  private long delivered;

  Execution(BoundQuery query, QueryContext context) {
    this.query = query;
    this.context = context;
    this.results = new Pipeline(query, context).results();
  }

  @Override
  public boolean hasNext() {
    if (upcoming == null) {
      long start = System.nanoTime();
      upcoming =
          Aql.during("AQL: ", "executing", () -> Optional.ofNullable(results.next())).orElse(null);
      nanoseconds += System.nanoTime() - start;
    }
    return upcoming != null;
  }

  @Override
  public JsonNode next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    JsonNode row = requireNonNull(upcoming);
    upcoming = null;
    delivered++;
    return row;
  }

  @Override
  public boolean modifies() {
    return !query.written().isEmpty();
  }

  @Override
  public Set<String> readCollections() {
    return query.read();
  }

  @Override
  public Set<String> writtenCollections() {
    return query.written();
  }

  @Override
  public ObjectNode extra() {
    ObjectNode statistics = context.statistics().put("executionTime", (double) nanoseconds / 1e9);
    if (context.options().path("fullCount").asBoolean()) {
      statistics.putIfAbsent("fullCount", Values.of(delivered));
    }
    ObjectNode extra = Values.object();
    extra.set("warnings", context.warnings());
    extra.set("stats", statistics);
    return extra;
  }
}
