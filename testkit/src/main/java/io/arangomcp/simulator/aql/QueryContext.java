package io.arangomcp.simulator.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.value.Values;
import io.arangomcp.simulator.search.Analyzers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the parts of one query share: its data, options, warnings, counters and memory account. */
public final class QueryContext {
  /** Stands in for the limit that a real server derives from its RAM. */
  private static final long DEFAULT_MEMORY_LIMIT = 256L << 20;

  private static final List<String> COUNTERS =
      List.of(
          "writesExecuted",
          "writesIgnored",
          "documentLookups",
          "seeks",
          "scannedFull",
          "scannedIndex",
          "cursorsCreated",
          "cursorsRearmed",
          "cacheHits",
          "cacheMisses",
          "filtered",
          "httpRequests",
          "intermediateCommits");

  private final QueryData data;
  private final JsonNode options;
  private final Analyzers analyzers;
  private final ArrayNode warnings = Values.array();
  private final Map<String, Long> counters = new LinkedHashMap<>();
  private final long memoryLimit;
  private long memory;
  private long peakMemory;

  QueryContext(QueryData data, JsonNode options) {
    this.data = data;
    this.options = options;
    this.analyzers = new Analyzers(data);
    long asked = options.path("memoryLimit").asLong();
    this.memoryLimit = asked > 0 ? Math.min(asked, DEFAULT_MEMORY_LIMIT) : DEFAULT_MEMORY_LIMIT;
    COUNTERS.forEach(name -> counters.put(name, 0L));
  }

  public QueryData data() {
    return data;
  }

  public JsonNode options() {
    return options;
  }

  public Analyzers analyzers() {
    return analyzers;
  }

  public int majorVersion() {
    return data.environment().majorVersion();
  }

  /** Whether the server is this 3.12 patch release or anything later. */
  public boolean hasPatch(int patch) {
    Matcher version = Pattern.compile("3\\.12\\.(\\d+).*").matcher(data.environment().version());
    return !version.matches() || Integer.parseInt(version.group(1)) >= patch;
  }

  public QueryData.CollectionInfo collection(String name) {
    return data.collection(name)
        .orElseThrow(() -> ErrorCode.DATA_SOURCE_NOT_FOUND.withDetail(name));
  }

  public void warn(SimulatedError warning) {
    if (options.path("failOnWarning").asBoolean()) {
      throw warning;
    }
    if (warnings.size() < options.path("maxWarningCount").asInt(10)) {
      warnings.addObject().put("code", warning.errorNum()).put("message", warning.getMessage());
    }
  }

  public void count(String counter, long amount) {
    counters.merge(counter, amount, Long::sum);
  }

  /** Accounts for a value that the query holds on to, and returns its rough size in bytes. */
  public long hold(JsonNode value) {
    long before = memory;
    reserve(value.isTextual() ? 16L + value.asText().length() : 16);
    for (JsonNode part : value) {
      hold(part);
    }
    return memory - before;
  }

  /** Refuses a passing value of this many bytes if it would not fit. */
  public void requireRoom(double bytes) {
    long rounded = (long) Math.min(bytes, 0x1p60);
    reserve(rounded);
    release(rounded);
  }

  public void release(long bytes) {
    memory -= bytes;
  }

  private void reserve(long bytes) {
    memory += bytes;
    peakMemory = Math.max(peakMemory, memory);
    if (peakMemory() > memoryLimit) {
      throw ErrorCode.RESOURCE_LIMIT.withMessage("query would use more memory than allowed");
    }
  }

  /** ArangoDB counts memory in whole steps of 32 KiB. */
  long peakMemory() {
    return peakMemory / 32_768 * 32_768;
  }

  ArrayNode warnings() {
    return warnings.deepCopy();
  }

  ObjectNode statistics() {
    ObjectNode statistics = Values.object();
    counters.forEach((name, amount) -> statistics.set(name, Values.of(amount.longValue())));
    return statistics.put("searchParallelism", 1).put("peakMemoryUsage", peakMemory());
  }
}
