package io.arangomcp.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.ReceivedRequest;
import io.arangomcp.simulator.Simulator;
import io.arangomcp.simulator.faults.Fault;
import io.arangomcp.simulator.faults.Faults;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.InBothRuntimes;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Runtimes;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Concurrent transfers, with conflicts and faults. {@code -Dtransfers=2000} runs the full figure.
 *
 * <p>A client that is told of a success or a failure must find exactly that in the balances. Only
 * the transfers whose outcome it was told is unknown may have gone either way.
 */
class ConservationTest {
  private static final int CLIENTS = 16;
  private static final int ACCOUNTS = 12;
  private static final int OPENING_BALANCE = 100;
  private static final int TRANSFERS = Integer.getInteger("transfers", 128);

  private record Transfer(int from, int to, int amount, String code) {}

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @InBothRuntimes
  void transfersConserveTheTotal(ScriptRuntime runtime) throws Exception {
    Runtimes.use(sandbox, runtime);
    sandbox.collection("accounts");
    sandbox
        .db()
        .query(
            "FOR i IN 0..@last INSERT {_key: TO_STRING(i), balance: @balance} INTO accounts",
            Map.of("last", ACCOUNTS - 1, "balance", OPENING_BALANCE));
    HttpSidecar sidecar = sandbox.startHttp("developer");
    List<Fault> faults =
        sandbox.backend().simulator().map(ConservationTest::injectFaults).orElse(List.of());

    List<Transfer> transfers = new ArrayList<>();
    try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<List<Transfer>>> running =
          IntStream.range(0, CLIENTS)
              .mapToObj(
                  seed -> clients.submit(() -> work(sidecar.client(), runtime, new Random(seed))))
              .toList();
      for (Future<List<Transfer>> client : running) {
        transfers.addAll(client.get());
      }
    }
    faults.forEach(Fault::close);

    Map<String, Long> outcomes =
        transfers.stream()
            .collect(Collectors.groupingBy(Transfer::code, TreeMap::new, Collectors.counting()));
    int struck = faults.stream().mapToInt(Fault::hits).sum();
    System.err.printf("%s: %d faults, outcomes by error code %s%n", runtime, struck, outcomes);
    assertThat(outcomes.keySet())
        .isSubsetOf("", "1650", "1200", "write_outcome_unknown", "database_unreachable");
    assertThat(outcomes.get("")).isGreaterThan(TRANSFERS / 8);
    assertThat(faults.isEmpty() || struck > 0).isTrue();
    checkBalances(transfers);
  }

  private void checkBalances(List<Transfer> transfers) {
    JsonNode balances =
        sandbox.db().query("FOR d IN accounts SORT TO_NUMBER(d._key) RETURN d.balance");
    int[] least = new int[ACCOUNTS];
    int[] most = new int[ACCOUNTS];
    for (Transfer transfer : transfers) {
      if (transfer.code().isEmpty() || transfer.code().equals("write_outcome_unknown")) {
        least[transfer.from()] -= transfer.amount();
        most[transfer.to()] += transfer.amount();
      }
      if (transfer.code().isEmpty()) {
        most[transfer.from()] -= transfer.amount();
        least[transfer.to()] += transfer.amount();
      }
    }
    assertThat(balances.valueStream().mapToInt(JsonNode::asInt).sum())
        .isEqualTo(ACCOUNTS * OPENING_BALANCE);
    for (int i = 0; i < ACCOUNTS; i++) {
      assertThat(balances.get(i).asInt())
          .isNotNegative()
          .isBetween(OPENING_BALANCE + least[i], OPENING_BALANCE + most[i]);
    }
  }

  /**
   * Faults at the three moments that matter: before anything runs, between the two writes, and at
   * the commit.
   */
  private static List<Fault> injectFaults(Simulator simulator) {
    Faults faults = simulator.faults();
    Predicate<ReceivedRequest> toFoxx = request -> request.route().startsWith("/mcp/transactions");
    Predicate<ReceivedRequest> query = request -> request.route().equals("/_api/cursor");
    Predicate<ReceivedRequest> commit =
        request ->
            request.method().equals("PUT") && request.route().startsWith("/_api/transaction/");
    return List.of(
        faults.on(every(37, toFoxx)).always().loseReply(),
        faults.on(every(43, toFoxx)).always().unavailable(),
        faults.on(every(101, query)).always().unavailable(),
        faults.on(every(31, commit)).always().loseReply());
  }

  private static Predicate<ReceivedRequest> every(int period, Predicate<ReceivedRequest> kind) {
    AtomicInteger seen = new AtomicInteger();
    return request -> kind.test(request) && seen.incrementAndGet() % period == 0;
  }

  private static List<Transfer> work(McpClient client, ScriptRuntime runtime, Random random) {
    List<Transfer> transfers = new ArrayList<>();
    while (transfers.size() < TRANSFERS / CLIENTS) {
      int from = random.nextInt(ACCOUNTS);
      int to = (from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS;
      int amount = 1 + random.nextInt(60);
      ToolReply reply =
          client.call(
              "run-named-transaction",
              "name",
              "transfer",
              "params",
              Json.object("from", "accounts/" + from, "to", "accounts/" + to, "amount", amount));
      if (!reply.isError()) {
        Runtimes.dataFrom(runtime, reply);
      }
      transfers.add(new Transfer(from, to, amount, reply.code()));
    }
    return transfers;
  }
}
