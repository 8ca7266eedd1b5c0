package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testkit.ArangoHttp;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class StoreTest extends SimulatorFixture {
  @Test
  void aBulkCallAnswers2xxWithErrorsInside() {
    ArangoHttp.Reply reply = insert(root, "[{'_key': 'k'}, {'_key': 'k'}, 7, {}]");

    assertThat(reply.status()).isEqualTo(202);
    assertThat(reply.json().valueStream().map(item -> item.path("errorNum").asInt()))
        .containsExactly(0, 1210, 1227, 0);
    assertThat(reply.headers().firstValue("x-arango-error-codes"))
        .hasValue("{\"1210\":1,\"1227\":1}");
    assertThat(count(root)).isEqualTo(2);
  }

  @Test
  void aBulkReadWithoutOnlygetReplaces() {
    insert(root, "{'_key': 'k', 'n': 1}").ok();
    root.put("/_api/document/a", json("[{'_key': 'k'}]")).ok();

    assertThat(root.get("/_api/document/a/k").ok().has("n")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {".", "..", "a+b", "50%", "%2F", "a;b=c", "(x)*'$!@,:"})
  void anyLegalKeyCanBeReadBack(String key) {
    root.post("/_api/document/a", Map.of("_key", key)).ok();

    assertThat(root.get("/_api/document/a/" + ArangoHttp.encode(key)).ok().path("_key").asText())
        .isEqualTo(key);
  }

  @Test
  void extendedNamesWorkInPathsAndParameters() {
    String name = "Größe + 50% & mehr?";
    root.post("/_api/database", Map.of("name", name)).ok();
    root.database(name).post("/_api/collection", Map.of("name", name)).ok();

    assertThat(
            root.database(name)
                .get("/_api/index?collection=" + ArangoHttp.encode(name))
                .ok()
                .at("/indexes/0/id")
                .asText())
        .isEqualTo(name + "/0");
    assertError(root.post("/_api/collection", Map.of("name", "a/b")), 400, 1208);
  }

  @Test
  void keepsSixtyFourBitIntegers() {
    insert(root, "{'_key': 'k', 'n': 9007199254740993}").ok();

    assertThat(root.get("/_api/document/a/k").text()).contains("9007199254740993");
  }

  @Test
  void aSchemaRefusesDocumentsAndNeverSeesSystemAttributes() {
    root.put(
            "/_api/collection/a/properties",
            json(
                "{'schema': {'message': 'needs n', 'rule': {'properties': {'n': {'type': 'number'}}, 'required': ['n'], 'additionalProperties': false}}}"))
        .ok();

    insert(root, "{'_key': 'k', 'n': 1}").ok();
    ArangoHttp.Reply refused = insert(root, "{'n': 'one'}");
    assertError(refused, 400, 1620);
    assertThat(refused.json().path("errorMessage").asText()).isEqualTo("needs n");
  }

  @Test
  void aUniqueIndexCannotBeBuiltOverDuplicates() {
    insert(root, "[{'n': 1}, {'n': 1.0}]").ok();

    assertError(
        root.post(
            "/_api/index?collection=a",
            json("{'type': 'persistent', 'fields': ['n'], 'unique': true}")),
        409,
        1210);
    assertThat(root.get("/_api/index?collection=a").ok().path("indexes")).hasSize(1);
  }

  @Test
  void aVectorIndexIsUnusableUntilThereIsEnoughData() {
    JsonNode index =
        root.post(
                "/_api/index?collection=a",
                json(
                    "{'type': 'vector', 'name': 'v', 'fields': ['v'], 'params': {'metric': 'l2', 'dimension': 2, 'nLists': 2}}"))
            .ok();
    assertThat(index.path("trainingState").asText()).isEqualTo("unusable");

    assertError(insert(root, "{'v': [1, 2, 3]}"), 400, 10);
    insert(root, "[{'v': [1, 2]}, {'v': [3, 4]}]").ok();
    assertThat(root.get("/_api/index/a/v").ok().path("trainingState").asText()).isEqualTo("ready");
  }

  @Test
  void aTtlIndexRemovesExpiredDocuments() {
    root.post(
            "/_api/index?collection=a",
            json("{'type': 'ttl', 'fields': ['at'], 'expireAfter': 600}"))
        .ok();
    Instant now = simulator.clock().instant();
    insert(root, "[{'at': %d}, {'at': '%s'}, {'at': 'never'}]".formatted(now.getEpochSecond(), now))
        .ok();

    simulator.advanceClock(Duration.ofMinutes(5));
    assertThat(count(root)).isEqualTo(3);
    simulator.advanceClock(Duration.ofMinutes(6));
    assertThat(count(root)).isOne();
  }

  @Test
  void aGraphKeepsEdgesFromDangling() {
    root.post(
            "/_api/gharial",
            json(
                "{'name': 'g', 'edgeDefinitions': [{'collection': 'e', 'from': ['a'], 'to': ['a']}]}"))
        .ok();
    insert(root, "[{'_key': 'x'}, {'_key': 'y'}]").ok();
    root.post("/_api/gharial/g/edge/e", json("{'_from': 'a/x', '_to': 'a/y'}")).ok();

    assertError(
        root.post("/_api/gharial/g/edge/e", json("{'_from': 'a/x', '_to': 'a/z'}")), 404, 1202);
    assertError(root.delete("/_api/collection/a"), 409, 1942);
    root.delete("/_api/gharial/g/vertex/a/y").ok();
    assertThat(root.get("/_api/edges/e?vertex=a/x").ok().path("edges")).isEmpty();
  }

  @Test
  void restoringABackupBringsBackItsDataAndEndsTransactions() {
    insert(root, "{}").ok();
    JsonNode id =
        root.post("/_admin/backup/create", json("{'label': 'before'}")).ok().at("/result/id");
    root.delete("/_api/collection/a").ok();
    begin("{'collections': {'write': 'b'}}");

    root.post("/_admin/backup/restore", Map.of("id", id)).ok();
    assertThat(count(root)).isOne();
    assertThat(simulator.openTransactions()).isZero();
    root.post("/_admin/backup/delete", Map.of("id", id)).ok();
    assertThat(root.post("/_admin/backup/list", Map.of()).ok().at("/result/list")).isEmpty();
  }
}
