package io.arangomcp.state;

import static io.arangomcp.state.StateStore.Kind.CURSOR;
import static io.arangomcp.state.StateStore.Kind.TRANSACTION;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.arango.ArangoDeployment;
import io.arangomcp.common.Json;
import io.arangomcp.config.Settings;
import io.arangomcp.config.StateSettings;
import io.arangomcp.state.StateStore.Entry;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StateDatabase;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("cluster")
class StateStoreTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private StateStore store(boolean shared) {
    return shared ? in(StateDatabase.create(sandbox)) : new MemoryStateStore(sandbox.clock());
  }

  private StateStore in(StateDatabase state, String... more) {
    Settings settings =
        Settings.load(Map.of(), sandbox.variables(state.settings(more)), sandbox.directory());
    ArangoDeployment deployment = sandbox.closing(new ArangoDeployment(settings));
    return new ArangoStateStore(
        () -> deployment.as(StateSettings.login(settings).orElseThrow()),
        settings,
        sandbox.clock());
  }

  private Entry entry(String owner, ObjectNode value) {
    return new Entry(
        owner, value, sandbox.clock().instant().plusSeconds(600).truncatedTo(ChronoUnit.MILLIS));
  }

  private static long winners(Supplier<Boolean> contest) {
    List<CompletableFuture<Boolean>> racing =
        Stream.generate(() -> CompletableFuture.supplyAsync(contest, Thread::startVirtualThread))
            .limit(8)
            .toList();
    return racing.stream().filter(Await::result).count();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsRecordsExactlyAndByOwnerUntilTheyExpire(boolean shared) {
    StateStore store = store(shared);
    Entry awkward = entry("zoë", Json.object("big", 9007199254740993L, "text", "e\u0301 😀\0"));
    store.put(CURSOR, "a/../b", awkward);
    store.put(CURSOR, "other", entry("bob", Json.object()));

    assertThat(store.get(CURSOR, "a/../b")).contains(awkward);
    assertThat(store.get(TRANSACTION, "a/../b")).isEmpty();
    assertThat(store.list(CURSOR, "zoë")).isEqualTo(Map.of("a/../b", awkward));
    assertThat(store.list(CURSOR)).containsOnlyKeys("a/../b", "other");
    assertThat(store.count(CURSOR, "bob")).isEqualTo(1);

    sandbox.clock().advance(Duration.ofSeconds(601));
    assertThat(store.get(CURSOR, "a/../b")).isEmpty();
    assertThat(store.take(CURSOR, "other")).isEmpty();
    assertThat(store.count(CURSOR, "zoë")).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void exactlyOneOfManyCreatesOrTakesARecord(boolean shared) {
    StateStore store = store(shared);

    assertThat(winners(() -> store.create(CURSOR, "x", entry("ann", Json.object())))).isOne();
    sandbox.clock().advance(Duration.ofSeconds(601));
    assertThat(winners(() -> store.create(CURSOR, "x", entry("ann", Json.object())))).isOne();
    assertThat(winners(() -> store.take(CURSOR, "x").isPresent())).isOne();
  }

  @Test
  void aRecordThatIsAlteredMovedOrOfANewerFormatIsAbsentButHoldsItsPlace() {
    StateDatabase state = StateDatabase.create(sandbox);
    StateStore store = in(state);
    Stream.of("altered", "moved", "newer", "sound")
        .forEach(id -> store.put(CURSOR, id, entry("ann", Json.object())));

    Map.of(
            "altered", "{record: SUBSTITUTE(DOCUMENT('records', @key).record, 'ann', 'bob')}",
            "moved", "KEEP(d, 'record', 'signature')",
            "newer", "{format: 2}")
        .forEach(
            (id, patch) ->
                state
                    .db()
                    .query(
                        "LET d = DOCUMENT('records', @from) UPDATE @key WITH %s IN records"
                            .formatted(patch),
                        Map.of(
                            "from", RecordSeal.key(CURSOR, "sound"),
                            "key", RecordSeal.key(CURSOR, id))));

    assertThat(store.list(CURSOR)).containsOnlyKeys("sound");
    assertThat(store.get(CURSOR, "moved")).isEmpty();
    assertThat(store.create(CURSOR, "altered", entry("bob", Json.object()))).isFalse();
    assertThat(in(state, "MCP_STATE_SECRET", "another-secret-altogether").list(CURSOR)).isEmpty();
  }

  @Test
  void sweepingRemovesOnlyWhatHasExpired() {
    StateDatabase state = StateDatabase.create(sandbox);
    StateStore store = in(state);
    store.put(CURSOR, "old", entry("ann", Json.object()));
    sandbox.clock().advance(Duration.ofMinutes(12));
    store.put(CURSOR, "new", entry("bob", Json.object()));

    store.sweep();

    assertThat(Json.strings(state.db().query("FOR r IN records RETURN r.owner", Map.of())))
        .containsExactly("bob");
  }
}
