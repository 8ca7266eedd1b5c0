package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testkit.ArangoHttp;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Where the AQL engine meets the store: what the manual says, and no recording shows. */
final class QueryTest extends SimulatorFixture {
  @Test
  void aWriteThatDoesNotRaiseTheVersionAttributeHasNoEffect() {
    insert(root, "{'_key': 'k', 'v': 5}").ok();
    assertThat(
            root.query(
                "FOR v IN [4, 6, 6] UPDATE {_key: 'k', v} IN a OPTIONS {versionAttribute: 'v'} RETURN OLD._rev != NEW._rev"))
        .isEqualTo(json("[false, true, false]"));
  }

  @Test
  void anUpsertHonoursTheOptionsOfAnUpdate() {
    insert(root, "{'n': 1, 'gone': 1, 'o': {'x': 1}}").ok();
    assertThat(
            root.query(
                "UPSERT {n: 1} INSERT {} UPDATE {gone: null, o: {y: 2}} IN a OPTIONS {keepNull: false, mergeObjects: false, exclusive: true} RETURN UNSET(NEW, '_key', '_id', '_rev')"))
        .isEqualTo(json("[{'n': 1, 'o': {'y': 2}}]"));
  }

  @Test
  void aUserFunctionIsMissingUntilRegisteredAndThenNotRun() {
    assertError(cursor("RETURN my::own()"), 404, 1582);
    root.post("/_api/aqlfunction", Map.of("name", "my::own", "code", "function () { return 1; }"))
        .ok();
    assertError(cursor("RETURN my::own()"), 501, 9);
    assertError(cursor("RETURN CALL('my::own')"), 501, 9);
  }

  @Test
  void storedViewsAndIndexesAreSearched() {
    insert(
            root,
            "[{'_key': 'one', 'text': 'A fox and a dog', 'v': [1, 0]}, {'_key': 'two', 'text': 'Foxes', 'v': [0, 1]}]")
        .ok();
    root.post(
            "/_api/index?collection=a",
            json(
                "{'type': 'inverted', 'name': 'words', 'fields': [{'name': 'text', 'analyzer': 'text_en'}]}"))
        .ok();
    root.post(
            "/_api/index?collection=a",
            json(
                "{'type': 'vector', 'fields': ['v'], 'params': {'metric': 'innerProduct', 'dimension': 2, 'nLists': 1}}"))
        .ok();
    root.post(
            "/_api/view",
            json(
                "{'name': 'aliased', 'type': 'search-alias', 'indexes': [{'collection': 'a', 'index': 'words'}]}"))
        .ok();
    root.post(
            "/_api/view",
            json(
                "{'name': 'linked', 'type': 'arangosearch', 'links': {'a': {'fields': {'text': {'analyzers': ['text_en']}}}}}"))
        .ok();

    JsonNode ranked = json("['two', 'one']");
    assertThat(keys("aliased SEARCH d.text == 'fox' SORT BM25(d) DESC")).isEqualTo(ranked);
    assertThat(keys("linked SEARCH ANALYZER(d.text == 'fox', 'text_en') SORT BM25(d) DESC"))
        .isEqualTo(ranked);
    assertThat(
            keys(
                "a OPTIONS {indexHint: 'words', forceIndexHint: true} FILTER d.text == 'fox' SORT d._key DESC"))
        .isEqualTo(ranked);
    assertThat(keys("a SORT APPROX_NEAR_INNER_PRODUCT(d.v, [1, 2]) DESC LIMIT 2"))
        .isEqualTo(ranked);
  }

  @Test
  void aHundredMillionRowsStreamWithinASmallMemoryLimit() {
    JsonNode first =
        root.post(
                "/_api/cursor",
                json(
                    "{'query': 'FOR i IN 1..100000000 RETURN i', 'batchSize': 2, 'memoryLimit': 100000, 'options': {'stream': true}}"))
            .ok();
    assertThat(first.path("result")).isEqualTo(json("[1, 2]"));
    assertThat(root.post("/_api/cursor/" + first.path("id").asText(), null).ok().path("result"))
        .isEqualTo(json("[3, 4]"));
  }

  private JsonNode keys(String loop) {
    return root.query("FOR d IN " + loop + " RETURN d._key");
  }

  private ArangoHttp.Reply cursor(String query) {
    return root.post("/_api/cursor", Map.of("query", query));
  }
}
