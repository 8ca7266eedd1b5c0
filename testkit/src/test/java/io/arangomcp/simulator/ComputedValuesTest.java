package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.testkit.ArangoHttp;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class ComputedValuesTest extends SimulatorFixture {
  @Test
  void definitionsAreNormalisedAndCanBeRemoved() {
    String given =
        "[{'name': 'x', 'expression': 'RETURN 1', 'overwrite': true, 'computeOn': ['replace', 'insert']}]";
    root.post("/_api/collection", json("{'name': 'c', 'computedValues': " + given + "}")).ok();

    assertThat(root.get("/_api/collection/c/properties").ok().path("computedValues"))
        .isEqualTo(
            json(
                """
                [{'name': 'x', 'expression': 'RETURN 1', 'computeOn': ['insert', 'replace'],
                  'overwrite': true, 'failOnWarning': false, 'keepNull': true}]"""));
    define(given).ok();
    assertThat(define("[]").ok().path("computedValues").isNull()).isTrue();
  }

  @Test
  void anExpressionMayUseOnlyTheDocument() {
    for (String text :
        List.of(
            "RETURN",
            "LET x = 1 RETURN x",
            "RETURN (RETURN 1)",
            "RETURN @x",
            "RETURN DOCUMENT(1)")) {
      assertError(
          define("[{'name': 'x', 'overwrite': true, 'expression': '" + text + "'}]"), 400, 10);
    }
  }

  @Test
  void eachKindOfWriteComputesItsOwn() {
    define(
            """
            [{'name': 'copy', 'expression': 'RETURN @doc.n', 'overwrite': true, 'keepNull': false},
             {'name': 'first', 'expression': 'RETURN @doc.copy', 'overwrite': false, 'computeOn': ['insert']},
             {'name': 'edits', 'expression': 'RETURN @doc.edits + 1', 'overwrite': true, 'computeOn': ['update']},
             {'name': 'kind', 'expression': 'RETURN 7', 'overwrite': false}]""")
        .ok();

    insert(root, "{'_key': 'k', 'n': 1, 'kind': 0}").ok();
    assertThat(stored()).isEqualTo(json("{'n': 1, 'kind': 0, 'copy': 1, 'first': null}"));
    root.patch("/_api/document/a/k", json("{}")).ok();
    root.post("/_api/cursor", Map.of("query", "UPDATE 'k' WITH {n: 2} IN a")).ok();
    assertThat(stored())
        .isEqualTo(json("{'n': 2, 'kind': 0, 'copy': 2, 'first': null, 'edits': 2}"));
    root.post("/_api/document/a?overwriteMode=replace", json("{'_key': 'k', 'copy': 5}")).ok();
    assertThat(stored()).isEqualTo(json("{'kind': 7}"));
  }

  @Test
  void aWarningFailsTheWriteIfAskedTo() {
    define(
            "[{'name': 'x', 'expression': 'RETURN 1 / @doc.n', 'overwrite': true, 'failOnWarning': true}]")
        .ok();

    assertThat(insert(root, "{'n': 0}").errorNum()).isEqualTo(1562);
    assertThat(count(root)).isZero();
  }

  private ArangoHttp.Reply define(String definitions) {
    return root.put(
        "/_api/collection/a/properties", json("{'computedValues': " + definitions + "}"));
  }

  private JsonNode stored() {
    return ((ObjectNode) root.get("/_api/document/a/k").ok())
        .remove(List.of("_key", "_id", "_rev"));
  }
}
