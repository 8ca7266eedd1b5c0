package io.arangomcp.gate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Lazy;
import io.arangomcp.common.Texts;
import io.arangomcp.config.LimitSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.identity.Caller;
import io.arangomcp.telemetry.Metrics;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/**
 * The step admitted: rate and concurrency. Excess is refused at once, with a hint, and never
 * queued.
 */
public final class Admission {
  private static final int MAX_BUCKETS = 10_000;

  /** A call's place among those in flight. */
  interface Permit extends AutoCloseable {
    @Override
    void close();
  }

  private final Lazy<Cache<String, Bucket>> buckets =
      new Lazy<>(
          () -> Caffeine.newBuilder().maximumSize(MAX_BUCKETS).executor(Runnable::run).build());
  private final Map<LimitClass, Integer> inFlightByClass = new EnumMap<>(LimitClass.class);
  private final Map<String, Integer> inFlightByTool = new HashMap<>();
  private final int ratePerMinute;
  private final int burst;
  private final int globalLimit;
  private final Map<String, Integer> classLimits;
  private final Duration retryAfter;
  private int inFlight;

  public Admission(Settings settings) {
    ratePerMinute = settings.get(LimitSettings.RATE_PER_MINUTE);
    burst = settings.get(LimitSettings.RATE_BURST);
    globalLimit = settings.get(LimitSettings.GLOBAL_CONCURRENCY);
    classLimits = settings.get(LimitSettings.CLASS_CONCURRENCY);
    retryAfter = Duration.ofMillis(settings.get(LimitSettings.RETRY_AFTER_MS));
  }

  /** Takes one call from the actor's allowance. It stays spent if a later step refuses. */
  void spendRate(Caller caller, Tool<?> tool) {
    if (tool.is(Trait.ALWAYS_ADMITTED)) {
      return;
    }
    ConsumptionProbe probe =
        buckets.get().get(caller.actor(), _ -> newBucket()).tryConsumeAndReturnRemaining(1);
    if (!probe.isConsumed()) {
      long millis = Math.ceilDiv(probe.getNanosToWaitForRefill(), 1_000_000);
      throw Failure.ofLimit(
              FailureCode.RATE_LIMIT_EXCEEDED,
              "You may make %d calls a minute. Nothing was run; try again in %d ms."
                  .formatted(ratePerMinute, millis),
              "rate_per_minute",
              ratePerMinute,
              ratePerMinute + 1L)
          .retryAfter(Duration.ofMillis(millis));
    }
  }

  private Bucket newBucket() {
    return Bucket.builder()
        .withNanosecondPrecision()
        .addLimit(limit -> limit.capacity(burst).refillGreedy(ratePerMinute, Duration.ofMinutes(1)))
        .build();
  }

  synchronized Permit enter(Tool<?> tool) {
    if (tool.is(Trait.ALWAYS_ADMITTED)) {
      return () -> {};
    }
    LimitClass limits = tool.policy().limits();
    int ofClass = inFlightByClass.getOrDefault(limits, 0);
    int classLimit = classLimits.getOrDefault(Texts.lowerCase(limits), globalLimit);
    int ofTool = inFlightByTool.getOrDefault(tool.name(), 0);
    requireRoom(inFlight, globalLimit, FailureCode.GLOBAL_CONCURRENCY_LIMIT_EXCEEDED, "global");
    requireRoom(ofClass, classLimit, FailureCode.CLASS_CONCURRENCY_LIMIT_EXCEEDED, "class");
    requireRoom(ofTool, limits.concurrentPerTool(), FailureCode.CONCURRENCY_LIMIT_EXCEEDED, "tool");
    count(tool, 1);
    return () -> count(tool, -1);
  }

  private void requireRoom(int running, int maximum, FailureCode code, String scope) {
    if (running >= maximum) {
      String message =
          "%d such calls are running, which is the limit. Nothing was run; try again in %d ms."
              .formatted(running, retryAfter.toMillis());
      throw Failure.ofLimit(code, message, scope + "_concurrency", maximum, running + 1L)
          .retryAfter(retryAfter);
    }
  }

  public Metrics.Load load() {
    Collection<Bucket> all = buckets.get().asMap().values();
    long fewestCallsLeft = all.stream().mapToLong(Bucket::getAvailableTokens).min().orElse(burst);
    Map<String, Integer> calls = new HashMap<>();
    synchronized (this) {
      for (LimitClass limits : LimitClass.values()) {
        calls.put(Texts.lowerCase(limits), inFlightByClass.getOrDefault(limits, 0));
      }
    }
    return new Metrics.Load(calls, fewestCallsLeft);
  }

  private synchronized void count(Tool<?> tool, int change) {
    inFlight += change;
    inFlightByClass.merge(tool.policy().limits(), change, Integer::sum);
    inFlightByTool.merge(tool.name(), change, Integer::sum);
  }
}
