package io.arangomcp.access;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ApprovedWriteTest {
  private static void byKey(Database database) {
    database.writeOnce(
        Locks.writing("things"),
        scope -> {
          scope.insert("things", List.of(Json.object()), DocumentOptions.DEFAULT);
          return scope.update(
              "things", List.of(json("{_key: 'a', n: 9}")), DocumentOptions.DEFAULT);
        });
  }

  private static void byQuery(Database database) {
    database.write(
        Locks.writing("things"),
        scope -> scope.query(Query.of("FOR t IN things REMOVE t IN things"), 1));
  }

  private static void dropping(Database database) {
    database.define(List.of("things"), Request.delete("_api", "collection", "things"));
  }

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @BeforeEach
  void start() {
    sandbox.collection("things", "{_key: 'a', n: 1}");
    sandbox.start("admin");
  }

  private Database open() {
    return sandbox.sidecar().open(sandbox.name(), Await.PATIENCE);
  }

  private Preview.Of preview(Consumer<Database> write) {
    Rehearsal rehearsal = Rehearsal.forPreview();
    try {
      write.accept(open().rehearsing(rehearsal));
    } catch (Failure e) {
      assertThat(rehearsal.hasStopped()).as(e.getMessage()).isTrue();
    }
    return (Preview.Of) rehearsal.preview();
  }

  private void run(Consumer<Database> write, Preview.Of approved) {
    write.accept(open().under(WriteTerms.capped(WriteTerms.NO_CAP).matching(approved.binding())));
  }

  private void assertStale(Consumer<Database> write, Preview.Of approved) {
    var before = sandbox.stored("things");
    assertThatThrownBy(() -> run(write, approved))
        .hasMessageContaining("changed since the preview");
    assertThat(sandbox.stored("things")).isEqualTo(before);
  }

  @Test
  void aWriteByKeyIsBoundToTheRevisionsThatWereShown() {
    Preview.Of approved = preview(ApprovedWriteTest::byKey);
    assertThat(approved.revisions()).containsOnlyKeys("things/a");
    sandbox.db().query("UPDATE 'a' WITH {n: 2} IN things", Map.of());

    assertStale(ApprovedWriteTest::byKey, approved);
    run(ApprovedWriteTest::byKey, preview(ApprovedWriteTest::byKey));
    assertThat(sandbox.stored("things")).hasSize(2);
  }

  @Test
  void aQueryAndADropAreBoundToTheirCounts() {
    Preview.Of query = preview(ApprovedWriteTest::byQuery);
    Preview.Of drop = preview(ApprovedWriteTest::dropping);
    sandbox.db().query("INSERT {} INTO things", Map.of());

    assertStale(ApprovedWriteTest::byQuery, query);
    assertStale(ApprovedWriteTest::dropping, drop);
    run(ApprovedWriteTest::byQuery, preview(ApprovedWriteTest::byQuery));
    assertThat(sandbox.stored("things")).isEmpty();
    run(ApprovedWriteTest::dropping, preview(ApprovedWriteTest::dropping));
    assertThat(sandbox.db().get("/_api/collection/things").status()).isEqualTo(404);
  }
}
