package io.arangomcp.access;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arangomcp.access.aql.Query;
import io.arangomcp.access.aql.QueryResult;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.write.DocumentOptions;
import io.arangomcp.access.write.Rehearsal;
import io.arangomcp.access.write.WriteScope;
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

  private static QueryResult run(WriteScope scope, Query query) {
    return scope.query(scope.aql().check(query), 10);
  }

  @Test
  void countsEachCollectionsWritesAndKeepsNone() {
    CollectionName a = database.rights().collection("a");
    CollectionName b = database.rights().collection("b");
    long seen =
        database.write(
            Locks.writing(a, b),
            scope -> {
              run(scope, Query.of("FOR d IN a INSERT {} INTO @@c").bind("@c", "b"));
              run(scope, Query.of("LET x = (INSERT {} INTO a) INSERT {} INTO b"));
              new Database(scope.writer())
                  .write(
                      Locks.writing(a),
                      inner ->
                          inner.remove(
                              a, List.of(Json.of("1"), Json.of("9")), DocumentOptions.DEFAULT));
              return run(scope, Query.of("FOR d IN b RETURN 1")).count();
            });
    database.write(
        Locks.writing(b),
        scope -> scope.insert(b, List.of(Json.object()), DocumentOptions.DEFAULT));

    assertThat(seen).isEqualTo(3);
    assertThat(rehearsal.counts().byCollection())
        .hasToString(json("{total: 6, collections: {b: 4, a: 2}}").toString());
    assertThat(sandbox.stored("a")).isEqualTo(json("[{_key: '1'}, {_key: '2'}]"));
    assertThat(sandbox.stored("b")).isEmpty();
  }

  @Test
  void refusesWhatAnAbortCannotTakeBack() {
    assertThatThrownBy(
            () ->
                database.write(
                    Locks.writing(), scope -> run(scope, Query.of("RETURN CALL('LENGTH', [])"))))
        .hasMessageContaining("cannot be rehearsed");
    assertThatThrownBy(() -> database.administer(Request.delete("_api", "collection", "b")))
        .hasMessageContaining("cannot be rehearsed");
    assertThat(sandbox.stored("b")).isEmpty();
  }
}
