package io.arangomcp.access;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.Sandbox;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class RehearsalTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final Rehearsal rehearsal = new Rehearsal();
  private Database database;

  @BeforeEach
  void open() {
    sandbox.collection("a", "{_key: '1'}", "{_key: '2'}");
    sandbox.collection("b");
    sandbox.start("admin");
    database = sandbox.sidecar().open(sandbox.name(), Await.PATIENCE).rehearsing(rehearsal);
  }

  @Test
  void countsEachCollectionsWritesAndKeepsNone() {
    long seen =
        database.write(
            Locks.writing("a", "b"),
            scope -> {
              scope.query(Query.of("FOR d IN a INSERT {} INTO @@c").bind("@c", "b"), 1);
              scope.query(Query.of("LET x = (INSERT {} INTO a) INSERT {} INTO b"), 1);
              scope
                  .database()
                  .write(
                      Locks.writing("a"),
                      inner ->
                          inner.remove(
                              "a", List.of(Json.of("1"), Json.of("9")), DocumentOptions.DEFAULT));
              return scope.query(Query.of("FOR d IN b RETURN 1"), 10).count();
            });
    database.writeOnce(
        Locks.writing("b"),
        scope -> scope.insert("b", List.of(Json.object()), DocumentOptions.DEFAULT));

    assertThat(seen).isEqualTo(3);
    assertThat(rehearsal.toJson())
        .hasToString(
            json("{total: 6, collections: {b: 3, a: 1}, shared: [{collections: ['a', 'b'], total: 2}]}")
                .toString());
    assertThat(sandbox.stored("a")).isEqualTo(json("[{_key: '1'}, {_key: '2'}]"));
    assertThat(sandbox.stored("b")).isEmpty();
  }

  @Test
  void refusesWhatAnAbortCannotTakeBack() {
    assertThatThrownBy(
            () ->
                database.write(
                    Locks.writing(),
                    scope -> scope.query(Query.of("RETURN CALL('LENGTH', [])"), 1)))
        .hasMessageContaining("cannot be rehearsed");
    assertThatThrownBy(
            () ->
                database
                    .other(sandbox.name())
                    .define(List.of("b"), Request.delete("_api", "collection", "b")))
        .hasMessageContaining("cannot be rehearsed");
    assertThat(sandbox.stored("b")).isEmpty();
  }
}
