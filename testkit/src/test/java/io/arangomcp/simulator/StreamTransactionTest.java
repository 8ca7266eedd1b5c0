package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class StreamTransactionTest extends SimulatorFixture {
  @Test
  void readsItsSnapshotAndHidesItsWritesUntilCommit() {
    String id = beginWriting();
    insert(root, "{'_key': 'outside'}").ok();
    insert(within(id), "{'_key': 'inside'}").ok();

    assertError(within(id).get("/_api/document/a/outside"), 404, 1202);
    assertError(root.get("/_api/document/a/inside"), 404, 1202);
    root.put("/_api/transaction/" + id, null).ok();
    assertThat(count(root)).isEqualTo(2);
  }

  @Test
  void conflictsWithAWriteCommittedSinceItBegan() {
    insert(root, "{'_key': 'k'}").ok();
    String id = beginWriting();
    root.patch("/_api/document/a/k", json("{'n': 1}")).ok();

    assertError(within(id).patch("/_api/document/a/k", json("{'n': 2}")), 409, 1200);
  }

  @Test
  void locksKeysAndUniqueEntriesUntilItEnds() {
    root.post(
            "/_api/index?collection=a",
            json("{'type': 'persistent', 'fields': ['mail'], 'unique': true}"))
        .ok();
    String id = beginWriting();
    insert(within(id), "{'_key': 'k', 'mail': 'm'}").ok();

    assertError(insert(root, "{'_key': 'k'}"), 409, 1200);
    assertError(insert(root, "{'mail': 'm'}"), 409, 1200);
    root.delete("/_api/transaction/" + id).ok();
    insert(root, "{'_key': 'k', 'mail': 'm'}").ok();
  }

  @Test
  void anExclusiveLockStallsWritersButNotReaders() {
    begin("{'collections': {'exclusive': 'a'}}");

    assertError(
        root.post(
            "/_api/transaction/begin",
            json("{'collections': {'write': 'a'}, 'lockTimeout': 0.05}")),
        409,
        18);
    assertThat(count(root)).isZero();
  }

  @Test
  void survivesAFailedOperation() {
    String id = beginWriting();
    insert(within(id), "{'_key': 'k'}").ok();

    assertError(insert(within(id), "{'_key': 'k'}"), 409, 1210);
    root.put("/_api/transaction/" + id, null).ok();
    assertThat(count(root)).isOne();
  }

  @Test
  void keepsTheEarlierWritesOfAQueryThatFailsMidway() {
    String query = "FOR key IN ['x', 'x'] INSERT {_key: key} INTO a";
    String id = beginWriting();

    assertError(within(id).post("/_api/cursor", Map.of("query", query)), 409, 1210);
    assertThat(count(within(id))).isOne();
    root.delete("/_api/transaction/" + id).ok();
    assertError(root.post("/_api/cursor", Map.of("query", query)), 409, 1210);
    assertThat(count(root)).isZero();
  }

  @Test
  void idlesOutUnlessUsedAndReadingItsStatusIsNoUse() {
    String id = beginWriting();
    simulator.advanceClock(Duration.ofSeconds(35));
    insert(within(id), "{}").ok();
    simulator.advanceClock(Duration.ofSeconds(35));
    assertThat(root.get("/_api/transaction/" + id).ok().at("/result/status").asText())
        .isEqualTo("running");
    simulator.advanceClock(Duration.ofSeconds(35));

    assertThat(simulator.openTransactions()).isZero();
    assertError(insert(within(id), "{}"), 410, 1654);
    assertThat(count(root)).isZero();
  }

  @Test
  void isBlockedByAnUnfinishedCursor() {
    String id = beginWriting();
    String cursor =
        within(id)
            .post(
                "/_api/cursor",
                json("{'query': 'FOR i IN 1..5 RETURN i', 'batchSize': 1, 'ttl': 3600}"))
            .ok()
            .path("id")
            .asText();

    assertError(outwait(() -> insert(within(id), "{}"), Duration.ofSeconds(8)), 409, 28);
    root.delete("/_api/cursor/" + cursor).ok();
    insert(within(id), "{}").ok();
  }

  @Test
  void writesOnlyWhatItDeclaredAndMayBeKeptFromReadingMore() {
    String lenient = begin("{'collections': {'read': 'b'}}");
    String strict = begin("{'collections': {'read': 'b'}, 'allowImplicit': false}");

    assertThat(count(within(lenient))).isZero();
    assertError(insert(within(lenient), "{}"), 400, 1652);
    assertError(
        within(lenient).post("/_api/cursor", Map.of("query", "INSERT {} INTO b")), 400, 1652);
    assertError(
        within(strict).post("/_api/cursor", Map.of("query", "RETURN DOCUMENT('a/k')")), 400, 1652);
  }

  @Test
  void endsTheSameWayTwiceButNotBothWays() {
    String id = beginWriting();
    root.put("/_api/transaction/" + id, null).ok();
    root.put("/_api/transaction/" + id, null).ok();

    assertError(root.delete("/_api/transaction/" + id), 400, 1653);
    assertError(insert(within(id), "{}"), 400, 1653);
  }

  @Test
  void isHiddenFromOtherUsers() {
    assertError(user("other", "rw").put("/_api/transaction/" + beginWriting(), null), 404, 1655);
  }

  @Test
  void anAbortUndoesATruncateButNoDefinition() {
    insert(root, "{}").ok();
    String id = beginWriting();
    within(id).put("/_api/collection/a/truncate", null).ok();
    within(id).delete("/_api/collection/b").ok();
    root.delete("/_api/transaction/" + id).ok();

    assertThat(count(root)).isOne();
    assertError(root.get("/_api/collection/b"), 404, 1203);
  }
}
