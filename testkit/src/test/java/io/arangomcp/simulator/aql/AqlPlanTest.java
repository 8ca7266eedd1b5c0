package io.arangomcp.simulator.aql;

import static io.arangomcp.simulator.aql.AqlLanguageTest.assertRefused;
import static io.arangomcp.simulator.aql.TestingData.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.aql.value.Values;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans name the indexes that the manual says a query would use. */
class AqlPlanTest {
  private final TestingData data =
      new TestingData("3.12.10", false)
          .add(
              "c",
              false,
              json("[{_key: 'x', a: 2, b: 1}, {_key: 'y', a: 1, b: 1}, {_key: 'z', a: 1, b: 2}]"))
          .add("e", true, json("[]"))
          .index("c", json("{type: 'persistent', name: 'ab', fields: ['a', 'b']}"))
          .index("c", json("{type: 'persistent', name: 'sparse', fields: ['s.t'], sparse: true}"))
          .index("c", json("{type: 'persistent', name: 'tags', fields: ['tags[*]']}"))
          .index(
              "c",
              json(
                  "{type: 'mdi-prefixed', name: 'box', prefixFields: ['kind'], fields: ['x', 'y']}"))
          .index("c", json("{type: 'inverted', name: 'words', fields: [{name: 'text'}]}"))
          .index("c", json("{type: 'geo', name: 'map', fields: ['place']}"));

  private JsonNode plan(String query) {
    return Aql.explain(query, Values.NULL, Values.NULL, data).path("plan");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
      FOR d IN c FILTER d.b == 1 RETURN d => EnumerateCollection Return
      FOR d IN c FILTER d.a == 1 AND d.z SORT d.b DESC RETURN d => Index:ab Return
      FOR d IN c FILTER 1 < d.a SORT d.b RETURN d => Index:ab Calculation Sort Return
      FOR d IN c SORT d.a, d.b LIMIT 1 RETURN d => Index:ab Limit Return
      FOR d IN c SORT d.a, d.b DESC RETURN d => EnumerateCollection Calculation Calculation Sort Return
      FOR d IN c LIMIT 1 FILTER d.a == 1 RETURN d => EnumerateCollection Limit Calculation Filter Return
      FOR d IN c FILTER d.a == 1 AND d._key == 'x' RETURN d => Index:primary Return
      FOR d IN c FILTER d.s.t == 1 OR 'v' IN d.tags[*] RETURN d => Index:sparse:tags Return
      FOR d IN c FILTER d.s.t < 1 RETURN d => EnumerateCollection Return
      FOR d IN c FILTER LOWER(d.a) == 'q' RETURN d => EnumerateCollection Return
      FOR d IN c OPTIONS {disableIndex: true} FILTER d.a == 1 RETURN d => EnumerateCollection Return
      FOR d IN c FILTER d.kind == 1 AND d.y >= 2 RETURN d => Index:box Return
      FOR d IN c FILTER d.y >= 2 RETURN d => EnumerateCollection Return
      FOR d IN c FILTER d.text == 'a' RETURN d => EnumerateCollection Return
      FOR d IN c OPTIONS {indexHint: 'words'} FILTER d.text == 'a' RETURN d => Index:words Return
      FOR d IN c OPTIONS {indexHint: 'words'} FILTER d.a == 1 RETURN d => Index:ab Return
      FOR d IN c COLLECT b = d.b RETURN b => EnumerateCollection Calculation Collect Sort Return
      FOR d IN c COLLECT b = d.b SORT null RETURN b => EnumerateCollection Calculation Collect Return
      FOR d IN c FOR x IN e FILTER x._to == d._id RETURN x => EnumerateCollection Index:edge Return
      FOR d IN c LET n = (FOR v IN ANY d e RETURN v) REMOVE d IN c => EnumerateCollection SubqueryStart Traversal SubqueryEnd Calculation Remove
      """)
  void plans(String query, String steps) {
    Stream<String> nodes =
        plan(query)
            .path("nodes")
            .valueStream()
            .skip(1)
            .map(
                node ->
                    node.path("type").asText().replace("Node", "")
                        + node.path("indexes")
                            .valueStream()
                            .filter(index -> index.has("name"))
                            .map(index -> ":" + index.path("name").asText())
                            .collect(Collectors.joining()));
    assertThat(String.join(" ", nodes.toList())).isEqualTo(steps);
  }

  @Test
  void aScanCarriesItsFilterAndAWriteIsFlagged() {
    JsonNode plan = plan("FOR d IN c FILTER d.z == 1 INSERT d INTO e");
    assertThat(plan.at("/nodes/1/filter").findValuesAsText("type"))
        .containsExactly("compare ==", "attribute access", "reference", "value");
    assertThat(plan.path("isModificationQuery").asBoolean()).isTrue();
    assertThat(plan.path("collections"))
        .isEqualTo(json("[{name: 'c', type: 'read'}, {name: 'e', type: 'write'}]"));
  }

  @Test
  void aProfileCountsWhatTheIndexYields() {
    QueryRun run =
        Aql.execute(
            "FOR d IN c FILTER d.a == 1 LIMIT 1, 5 RETURN d",
            Values.NULL,
            json("{profile: 2}"),
            data);
    run.forEachRemaining(row -> assertThat(row.path("_key").asText()).isEqualTo("z"));
    JsonNode statistics = run.extra().path("stats");
    assertThat(
            List.of(
                statistics.path("scannedIndex").asInt(), statistics.path("scannedFull").asInt()))
        .containsExactly(2, 0);
    assertThat(statistics.path("nodes").findValuesAsText("items"))
        .containsExactly("1", "2", "1", "1");
  }

  @Test
  void aProfileCountsDroppedRowsAtTheNodeThatDropsThem() {
    QueryRun run =
        Aql.execute(
            "FOR d IN c FILTER d.b == 2 RETURN d.a", Values.NULL, json("{profile: 2}"), data);
    run.forEachRemaining(_ -> {});
    assertThat(run.extra().at("/stats/nodes").findValuesAsText("filtered"))
        .containsExactly("0", "2", "0", "0");
  }

  @Test
  void declinesToPlanWhatAGeoIndexCouldServe() {
    assertRefused(
        () -> plan("FOR d IN c SORT GEO_DISTANCE([0, 0], d.place) RETURN d"), 9, "geo index");
  }

  @Test
  void errorsNameTheirPlaceInThePlan() {
    assertRefused(
        () -> data.query("REMOVE 'none' IN c"),
        1202,
        "AQL: document not found [node #3: RemoveNode] (while executing)");
    assertRefused(
        () ->
            data.query(
                "FOR d IN c OPTIONS {indexHint: 'tags', forceIndexHint: true} FILTER d.a == 1 RETURN d"),
        1577,
        "index hint");
  }
}
