package io.arangomcp.access;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arangomcp.access.aql.Query;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.write.Consent;
import io.arangomcp.access.write.DocumentOptions;
import io.arangomcp.access.write.Preview;
import io.arangomcp.access.write.Recording;
import io.arangomcp.access.write.Rehearsal;
import io.arangomcp.access.write.UndoOffer;
import io.arangomcp.access.write.WriteMode;
import io.arangomcp.access.write.WriteTerms;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.Sandbox;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ApprovedWriteTest {
  private static void byKey(Database database) {
    CollectionName things = database.rights().collection("things");
    database.write(
        Locks.writing(things),
        scope -> {
          scope.insert(things, List.of(Json.object()), DocumentOptions.DEFAULT);
          return scope.update(things, List.of(json("{_key: 'a', n: 9}")), DocumentOptions.DEFAULT);
        });
  }

  private static void byQuery(Database database) {
    database
        .writer()
        .execute(database.aql().check(Query.of("FOR t IN things REMOVE t IN things")), 1);
  }

  private static void dropping(Database database) {
    database.administer(Request.delete("_api", "collection", "things"));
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
    Rehearsal rehearsal = Rehearsal.forPreview(Recording.NONE);
    try {
      write.accept(open().rehearsing(rehearsal));
    } catch (Failure e) {
      assertThat(rehearsal.hasStopped()).as(e.getMessage()).isTrue();
    }
    return (Preview.Of) rehearsal.preview(UndoOffer.SWITCHED_OFF);
  }

  private void run(Consumer<Database> write, Preview.Of approved) {
    Consent consent = new Consent(Instant.EPOCH, Optional.of(approved.binding()));
    write.accept(
        new Database(
            open()
                .writer()
                .under(WriteTerms.unwatched().in(new WriteMode.Commit(Optional.of(consent))))));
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
    assertThat(approved.total()).isPositive();
    sandbox.db().query("UPDATE 'a' WITH {n: 2} IN things", Map.of());

    assertStale(ApprovedWriteTest::byKey, approved);
    run(ApprovedWriteTest::byKey, preview(ApprovedWriteTest::byKey));
    assertThat(sandbox.stored("things")).hasSize(2);
  }

  @Test
  void aQueryIsBoundToItsDocumentsThoughTheirNumberStaysTheSame() {
    Preview.Of approved = preview(ApprovedWriteTest::byQuery);
    sandbox.db().query("REMOVE 'a' IN things", Map.of());
    sandbox.db().query("INSERT {_key: 'b'} INTO things", Map.of());

    assertStale(ApprovedWriteTest::byQuery, approved);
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
