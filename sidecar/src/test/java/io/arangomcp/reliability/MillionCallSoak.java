package io.arangomcp.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.arangomcp.testing.OwnSimulator;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.SidecarProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Mixed calls against the real process, in ten rounds, measured after each. Its name keeps it out
 * of the default run: give {@code -Dtest=MillionCallSoak}, and {@code -Dsoak.calls} for fewer. It
 * counts sockets in {@code /proc}, so it needs Linux.
 */
class MillionCallSoak {
  private static final long CALLS = Long.getLong("soak.calls", 1_000_000);
  private static final int ROUNDS = 10;

  /** Until then, code is still being loaded and the tables of recent calls are filling. */
  private static final int WARM_UP_ROUNDS = 3;

  /** Surplus undo records go with the sidecar's next round of upkeep. */
  private static final Duration UPKEEP = Duration.ofSeconds(3);

  private record Use(Map<String, Long> bytesByClass, long threads, long sockets) {
    long heapBytes() {
      return bytesByClass.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Where to look for a leak. */
    List<String> grownMostSince(Use earlier) {
      Map<String, Long> growth = new HashMap<>(bytesByClass);
      earlier.bytesByClass().forEach((name, bytes) -> growth.merge(name, -bytes, Long::sum));
      return growth.entrySet().stream()
          .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
          .limit(10)
          .map(grown -> "%s by %,d bytes".formatted(grown.getKey(), grown.getValue()))
          .toList();
    }

    @Override
    public String toString() {
      return "%.1f | %d | %d".formatted((double) heapBytes() / 1e6, threads, sockets);
    }
  }

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void heapThreadsSocketsCursorsAndTransactionsStayFlat() throws Exception {
    OwnSimulator arango = OwnSimulator.start(sandbox);
    MixedLoad.createCollections(arango.db());
    SidecarProcess sidecar =
        SidecarProcess.start(
            sandbox,
            "developer",
            arango.settings("MCP_LIMITER_RETRY_AFTER_MS", "2", "MCP_AUDIT_FILE", "audit.jsonl"));
    List<Use> uses = new ArrayList<>();
    System.out.println("| Calls so far | Calls a second | Live heap, MB | Threads | Sockets |");

    for (int round = 1; round <= ROUNDS; round++) {
      long start = System.nanoTime();
      MixedLoad load = new MixedLoad(sidecar.http(), round, CALLS / ROUNDS);
      load.finish();
      double seconds = (System.nanoTime() - start) / 1e9;
      assertThat(load.codes()).isEmpty();
      load.verify(arango.db());
      arango.db().put("/_api/collection/events/truncate", null).ok();
      Files.delete(sandbox.directory().resolve("audit.jsonl"));
      Sandbox.awaitIdle(arango.simulator());
      Thread.sleep(UPKEEP);

      Use use = measure(sidecar.process());
      uses.add(use);
      System.out.printf(
          "| %,d | %,.0f | %s |%n", round * CALLS / ROUNDS, (double) load.calls() / seconds, use);
    }

    Use warm = uses.get(WARM_UP_ROUNDS - 1);
    System.out.println("Grown most since the warm-up: " + uses.getLast().grownMostSince(warm));
    assertThat(uses.subList(WARM_UP_ROUNDS, ROUNDS))
        .allSatisfy(
            use -> {
              assertThat(use.heapBytes()).isLessThan(warm.heapBytes() + 8_000_000);
              assertThat(use.threads()).isLessThanOrEqualTo(warm.threads() + MixedLoad.CLIENTS);
              assertThat(use.sockets()).isLessThanOrEqualTo(warm.sockets() + 2 * MixedLoad.CLIENTS);
            });
  }

  /** The histogram comes after a full collection, and counts virtual threads as well. */
  private static Use measure(Process sidecar) throws IOException {
    Process jcmd =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                Long.toString(sidecar.pid()),
                "GC.class_histogram")
            .start();
    List<String[]> rows =
        jcmd.inputReader().lines().map(line -> line.strip().split(" +", -1)).toList();
    assertThat(rows.getLast()[0]).isEqualTo("Total");
    long threads =
        rows.stream()
            .filter(
                row ->
                    row.length > 3
                        && Set.of("java.lang.Thread$FieldHolder", "java.lang.VirtualThread")
                            .contains(row[3]))
            .mapToLong(row -> Long.parseLong(row[1]))
            .sum();
    // The collector leaves some dead space in place, which it lists as filler.
    Map<String, Long> bytesByClass =
        rows.stream()
            .filter(row -> row.length > 3 && row[0].endsWith(":"))
            .filter(row -> !row[3].contains("jdk.internal.vm.Filler"))
            .collect(Collectors.toMap(row -> row[3], row -> Long.valueOf(row[2]), Long::sum));
    try (Stream<Path> descriptors =
        Files.list(Path.of("/proc", Long.toString(sidecar.pid()), "fd"))) {
      return new Use(bytesByClass, threads, descriptors.filter(MillionCallSoak::isSocket).count());
    }
  }

  private static boolean isSocket(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
