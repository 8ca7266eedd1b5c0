package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedClock;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;

/** What a stream or JavaScript transaction declares when it begins. */
public record TransactionOptions(
    Set<String> read,
    Set<String> write,
    Set<String> exclusive,
    boolean allowImplicit,
    Duration lockTimeout,
    long maxSize) {
  static final Duration DEFAULT_LOCK_TIMEOUT = Duration.ofMinutes(15);
  private static final long DEFAULT_MAX_SIZE = 512L << 20;

  /**
   * Reads {@code collections}, {@code allowImplicit}, {@code lockTimeout} and {@code
   * maxTransactionSize}.
   */
  public static TransactionOptions of(JsonNode body) {
    JsonNode collections = body.path("collections");
    if (!collections.isObject()) {
      throw ErrorCode.BAD_PARAMETER.withMessage("missing 'collections'");
    }
    Json.requireKnown(collections, "read write exclusive allowImplicit");
    double lockTimeout =
        body.path("lockTimeout").asDouble((double) DEFAULT_LOCK_TIMEOUT.toSeconds());
    return new TransactionOptions(
        names(collections.path("read")),
        names(collections.path("write")),
        names(collections.path("exclusive")),
        collections.path("allowImplicit").asBoolean(body.path("allowImplicit").asBoolean(true)),
        SimulatedClock.seconds(lockTimeout == 0 ? Double.MAX_VALUE : lockTimeout),
        Math.min(DEFAULT_MAX_SIZE, body.path("maxTransactionSize").asLong(DEFAULT_MAX_SIZE)));
  }

  private static Set<String> names(JsonNode given) {
    return new TreeSet<>(Json.strings(given));
  }
}
