package io.arangomcp.simulator.aql;

import static io.arangomcp.simulator.aql.TestingData.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.value.Values;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the manual says of the language, where no recording shows it. */
class AqlLanguageTest {
  private final TestingData data = shop("3.12.10", false);

  private static TestingData shop(String version, boolean cluster) {
    return new TestingData(version, cluster)
        .add(
            "users",
            false,
            json(
                "[{_key: 'a', age: 30, city: 'X'}, {_key: 'b', age: 20, city: 'Y'}, {_key: 'c', age: 40, city: 'X'}]"))
        .add("log", false, json("[]"))
        .add(
            "knows",
            true,
            json(
                "[{_from: 'users/a', _to: 'users/b', w: 5}, {_from: 'users/a', _to: 'users/c', w: 1}, {_from: 'users/c', _to: 'users/b', w: 1}]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
      RETURN [1 + 2 * 3, -7 % 4, '5' + [2], 1 / 0, NOT 1 == 2, 0 ?: 'x', null || 3] => [[7, -3, 7, null, false, 'x', 3]]
      RETURN [9007199254740993, 9007199254740992 + 1, 9007199254740993 > 9007199254740992] => [[9007199254740993, 9007199254740993, true]]
      FOR v IN [{}, [], 'b', 'B', 'a', 1, true, null] SORT v RETURN v => [null, true, 1, 'a', 'B', 'b', [], {}]
      RETURN {a: 1, a: 2, [CONCAT('b', 1)]: 3} => [{a: 1, b1: 3}]
      RETURN [[1, 2] ALL > 0, [1, 2] NONE IN [2], [1, 2] AT LEAST (2) != 1, 'ab' NOT LIKE 'a_', 'ab' =~ '^a'] => [[true, false, false, false, true]]
      LET a = [{n: [1, 2]}, {n: [3]}] RETURN [a[*].n[0], a[*].n[**], (a[*].n)[0]] => [[[1, 3], [1, 2, 3], [1, 2]]]
      RETURN (1..9)[* FILTER CURRENT % 2 == 1 LIMIT 1, 2 RETURN CURRENT * 10] => [[30, 50]]
      LET a = [1, 2, 3] RETURN [a[?], a[? 2 FILTER CURRENT > 1], a[? 0..1 FILTER CURRENT > 1]] => [[true, true, false]]
      LET [x, , {y, z: [w]}] = [1, 2, {y: 3, z: [4]}] RETURN [x, y, w] => [[1, 3, 4]]
      FOR u IN users RETURN u.age > 99 AND (RETURN FAIL('evaluated')) => [false, false, false]
      FOR u IN users SORT u.city DESC, u.age LIMIT 1, 5 RETURN u._key => ['a', 'c']
      FOR {age, city: c} IN users LIMIT 1 RETURN [age, c] => [[30, 'X']]
      RETURN [DATE_TIMESTAMP(2016, 2, 32), DATE_TIMESTAMP(1970, 1, 1, 26), DATE_TIMESTAMP(2016, 12, -1)] => [[1456963200000, 93600000, null]]
      RETURN CRC32('123456789') => ['E3069283']
      FOR u IN users RETURN DISTINCT u.city => ['X', 'Y']
      FOR u IN users COLLECT city = u.city WITH COUNT INTO count RETURN [city, count] => [['X', 2], ['Y', 1]]
      LET t = NOOPT(1) FOR i IN [1, 3] LET j = -i COLLECT odd = i % 2 INTO g RETURN [t, g] => [[1, [{i: 1, j: -1}, {i: 3, j: -3}]]]
      FOR i IN [1] LET j = 2 COLLECT k = i INTO g KEEP j RETURN g => [[{j: 2}]]
      FOR u IN log COLLECT AGGREGATE n = COUNT(u), top = MAX(u.age) RETURN [n, top] => [[0, null]]
      RETURN [LENGTH(users), COUNT(FOR u IN users FILTER u.age > 25 RETURN 1), CALL('upper', 'a'), APPLY('CONCAT', [1, 2])] => [[3, 2, 'A', '12']]
      RETURN SCHEMA_VALIDATE({a: 1}, {rule: {required: ['b']}, message: 'no b'}) => [{valid: false, errorMessage: 'no b'}]
      RETURN [COSINE_SIMILARITY([0, 1], [1, 0]), L1_DISTANCE([-1, -1], [2, 2]), L2_DISTANCE([[1, 2], [4, 6]], [1, 2])] => [[0, 6, [0, 5]]]
      FOR v IN 1..2 OUTBOUND 'users/a' knows OPTIONS {order: 'bfs', uniqueVertices: 'global'} RETURN v._key => ['b', 'c']
      FOR v, e, p IN 1..2 OUTBOUND 'users/a' knows OPTIONS {order: 'weighted', weightAttribute: 'w'} RETURN p.weights => [[0, 1], [0, 1, 2], [0, 5]]
      FOR v IN 1 OUTBOUND 'users/c' INBOUND knows RETURN v._key => ['a']
      FOR p IN OUTBOUND K_SHORTEST_PATHS 'users/a' TO 'users/b' knows OPTIONS {weightAttribute: 'w'} RETURN p.weight => [2, 5]
      INSERT {_key: 'a', n: 1} INTO users OPTIONS {overwriteMode: 'update'} RETURN [OLD.n, NEW.n, NEW.age] => [[null, 1, 30]]
      UPDATE 'a' WITH {age: null} IN users OPTIONS {keepNull: false} RETURN [OLD.age, HAS(NEW, 'age')] => [[30, false]]
      REPLACE {_key: 'a', n: 1} IN users RETURN [NEW.age, NEW.n] => [[null, 1]]
      FOR k IN ['a', 'z'] REMOVE k IN users OPTIONS {ignoreErrors: true} RETURN OLD._key => ['a']
      FOR i IN 1..3 UPSERT {k: {x: 1}} INSERT {k: {x: 1}, n: 1} UPDATE {n: OLD.n + 1} IN log RETURN NEW.n => [1, 2, 3]
      UPSERT FILTER CURRENT.age > 35 INSERT {} REPLACE {} IN users RETURN OLD._key => ['c']
      FOR i IN 1..2 FOR u IN users INSERT {} INTO users COLLECT WITH COUNT INTO n RETURN n => [6]
      """)
  void answers(String query, String rows) {
    assertThat(data.query(query)).isEqualTo(json(rows));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
      FOR i IN 1..9 FILTER i = 1 RETURN i => 1501 => syntax error, unexpected assignment near '= 1 RETURN i' at position 1:24
      FOR u IN users => 1501 => unexpected end of query string near 'users' at position 1:10
      FOR u IN users RETURN u.filter => 1501 => unexpected FILTER declaration
      RETURN 1 RETURN 2 => 1501 => unexpected RETURN declaration
      RETURN [...[1]] => 1501 => syntax error
      RETURN nope(1) => 1540 => usage of unknown function 'NOPE()'
      RETURN LEFT('a') => 1541 => minimum: 2, maximum: 2
      RETURN @x => 1551 => bind parameter 'x'
      RETURN my::own() => 1582 => MY::OWN
      LET a = 1 LET a = 2 RETURN a => 1511 => variable 'a'
      FOR d IN nowhere RETURN d => 1203 => AQL: collection or view not found: nowhere (while parsing)
      FOR u IN users COLLECT c = u.city RETURN u => 1203 => not found: u
      FOR u IN users LIMIT u.age RETURN u => 1504 => LIMIT
      FOR x IN NOOPT(1) RETURN x => 1563 => of type 'number'
      INSERT {} INTO log FOR d IN log RETURN d => 1579 => collection 'log'
      INSERT {} INTO log REMOVE 'a' IN log => 1579 => collection 'log'
      INSERT {} INTO log RETURN DOCUMENT('users/a') => 1579 => function DOCUMENT
      INSERT {} INTO log FOR v IN ANY 'users/a' knows RETURN v => 1579 => traversal
      FOR u IN users REMOVE u IN users OPTIONS {ignoreErrors: u.age} => 1575 => compile time
      FOR u IN users COLLECT AGGREGATE a = MAX(u.age) + 1 RETURN a => 1574 => aggregate
      UPDATE {_key: 'a', _rev: 'old'} IN users OPTIONS {ignoreRevs: false} => 1200 => conflict
      UPDATE {age: 1} IN users => 1226 => missing document key
      FOR v IN ANY 'users/a' GRAPH 'none' RETURN v => 1924 => graph 'none'
      FOR v IN ANY 'users/a' users RETURN v => 1218 => edge
      RETURN ASSERT(false, 'told you') => 1593 => told you
      RETURN GEO_POINT(1, 2) => 9 => not implemented
      """)
  void refuses(String query, int errorNum, String message) {
    assertRefused(() -> data.query(query), errorNum, message);
  }

  static void assertRefused(Runnable query, int errorNum, String message) {
    assertThatThrownBy(query::run)
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            SimulatedError.class, error -> assertThat(error.errorNum()).isEqualTo(errorNum));
  }

  @Test
  void bindsValuesCollectionsAttributesAndDirections() {
    String query = "FOR u IN @@c SORT u.@path @direction LIMIT @n RETURN {@name: u[@key]}";
    JsonNode values =
        json("{'@c': 'users', path: ['age'], direction: 'DESC', n: 1, name: 'k', key: '_key'}");
    assertThat(data.query(query, values)).isEqualTo(json("[{k: 'c'}]"));
    assertRefused(() -> data.query("RETURN 1", json("{spare: 1}")), 1552, "'spare'");
    assertRefused(() -> data.query("FOR d IN @@c RETURN d", json("{'@c': 1}")), 1553, "'@c'");
  }

  @Test
  void writesEveryRowWhateverALaterLimitKeeps() {
    assertThat(
            data.query(
                "FOR u IN users INSERT u INTO log OPTIONS {exclusive: true} LIMIT 1 RETURN 1"))
        .hasSize(1);
    assertThat(data.count("log")).isEqualTo(3);
    assertThat(data.declared).containsExactly(Set.of("users"), Set.of("log"), Set.of("log"));
  }

  @Test
  void worksOnlyAsRowsAreAskedFor() {
    AtomicInteger steps = new AtomicInteger();
    data.lifeCheck = steps::incrementAndGet;
    QueryRun run = Aql.execute("FOR i IN 1..100000000000 RETURN i", Values.NULL, Values.NULL, data);
    assertThat(List.of(run.next().asInt(), run.next().asInt())).containsExactly(1, 2);
    assertThat(steps.get()).isLessThan(10);
  }

  @Test
  void sleepEndsWhenTheQueryIsKilled() {
    data.lifeCheck =
        () -> {
          throw ErrorCode.QUERY_KILLED.error();
        };
    assertRefused(() -> data.query("RETURN SLEEP(1000)"), 1500, "killed");
  }

  @Test
  void countsAndWarns() {
    QueryRun run =
        Aql.execute(
            "FOR u IN users FILTER u.age > 25 LIMIT 1 RETURN u.age / 0",
            Values.NULL,
            json("{fullCount: true}"),
            data);
    run.forEachRemaining(_ -> {});
    assertThat(
            Stream.of("scannedFull", "filtered", "fullCount")
                .map(name -> run.extra().path("stats").path(name).asInt()))
        .containsExactly(3, 1, 2);
    assertThat(run.extra().path("warnings"))
        .isEqualTo(json("[{code: 1562, message: 'division by zero'}]"));
    assertRefused(
        () -> Aql.execute("RETURN 1 / 0", Values.NULL, json("{failOnWarning: true}"), data).next(),
        1562,
        "division");
  }

  @Test
  void refusesToHoldMoreThanTheMemoryLimit() {
    assertRefused(
        () ->
            Aql.execute(
                    "FOR i IN 1..1000000 SORT -i RETURN i",
                    Values.NULL,
                    json("{memoryLimit: 100000}"),
                    data)
                .next(),
        32,
        "more memory than allowed");
  }

  @Test
  void refusesDeepNesting() {
    assertRefused(() -> data.query("RETURN " + "[".repeat(600) + "]".repeat(600)), 1524, "nesting");
  }

  @Test
  void aClusterNeedsWithUnlessAGraphNamesTheVertices() {
    TestingData cluster = shop("3.12.10", true);
    String traversal = "FOR v IN OUTBOUND 'users/c' knows RETURN v._key";
    assertRefused(() -> cluster.query(traversal), 1521, "please add 'WITH users'");
    assertThat(cluster.query("WITH users " + traversal)).isEqualTo(json("['b']"));
    cluster.graphs.add(
        json(
            "{name: 'g', edgeDefinitions: [{collection: 'knows', from: ['users'], to: ['users']}]}"));
    assertThat(cluster.query(traversal)).isEqualTo(json("['b']"));
  }

  @Test
  void version4ChangesTheLanguage() {
    TestingData four = shop("4.0.0", false);
    assertThat(four.query("RETURN ['a' + 1, ['foo', 'bar'] ANY LIKE 'b%']"))
        .isEqualTo(json("[['a1', true]]"));
    assertRefused(() -> four.query("LET match = 1 RETURN 1"), 1501, "syntax error");
    assertRefused(() -> four.query("RETURN V8(1)"), 1540, "V8");
  }

  @Test
  void parsesWithoutBindValuesAndHoistsSubqueries() {
    JsonNode parsed = Aql.parse("FOR d IN absent RETURN length(REMOVE @key IN @@target)", data);
    assertThat(parsed.path("collections")).isEqualTo(json("['absent']"));
    assertThat(parsed.path("bindVars")).containsExactlyInAnyOrder(json("'key'"), json("'@target'"));
    assertThat(parsed.path("ast").findValuesAsText("type"))
        .containsExactly(
            "root",
            "for",
            "variable",
            "collection",
            "no-op",
            "let",
            "variable",
            "subquery",
            "remove",
            "no-op",
            "datasource parameter",
            "parameter",
            "variable",
            "return",
            "function call",
            "array",
            "reference");
    assertThat(parsed.at("/ast/0/subNodes/2/subNodes/0/name").asText()).isEqualTo("LENGTH");
  }
}
