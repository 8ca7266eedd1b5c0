package io.arangomcp.state;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** State that ends with the process. */
public final class MemoryStateStore implements StateStore {
  private final Map<Kind, ConcurrentHashMap<String, Entry>> records = new ConcurrentHashMap<>();
  private final InstantSource clock;
  private final Instant startedAt;

  public MemoryStateStore(InstantSource clock) {
    this.clock = clock;
    this.startedAt = Instant.ofEpochMilli(clock.millis());
  }

  @Override
  public Instant remembersSince() {
    return startedAt;
  }

  @Override
  public Stream<Map.Entry<String, Entry>> newestFirst(Kind kind) {
    return list(kind).entrySet().stream()
        .sorted(Comparator.comparingLong(each -> -each.getValue().at()));
  }

  @Override
  public boolean create(Kind kind, String id, Entry entry) {
    of(kind).computeIfPresent(id, (_, old) -> isLive(old) ? old : null);
    return of(kind).putIfAbsent(id, entry) == null;
  }

  @Override
  public void put(Kind kind, String id, Entry entry) {
    of(kind).put(id, entry);
  }

  @Override
  public Optional<Entry> get(Kind kind, String id) {
    return Optional.ofNullable(of(kind).get(id)).filter(this::isLive);
  }

  @Override
  public Optional<Entry> take(Kind kind, String id) {
    return Optional.ofNullable(of(kind).remove(id)).filter(this::isLive);
  }

  @Override
  public Map<String, Entry> list(Kind kind, String owner) {
    return list(kind, entry -> entry.owner().equals(owner));
  }

  @Override
  public Map<String, Entry> list(Kind kind) {
    return list(kind, _ -> true);
  }

  private Map<String, Entry> list(Kind kind, Predicate<Entry> wanted) {
    Map<String, Entry> found = new TreeMap<>();
    of(kind)
        .forEach(
            (id, entry) -> {
              if (wanted.test(entry) && isLive(entry)) {
                found.put(id, entry);
              }
            });
    return found;
  }

  @Override
  public void sweep() {
    records.values().forEach(entries -> entries.values().removeIf(entry -> !isLive(entry)));
  }

  private ConcurrentHashMap<String, Entry> of(Kind kind) {
    return records.computeIfAbsent(kind, _ -> new ConcurrentHashMap<>());
  }

  private boolean isLive(Entry entry) {
    return entry.expiresAt().isAfter(clock.instant());
  }
}
