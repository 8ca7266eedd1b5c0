package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.testkit.ArangoHttp;
import io.arangomcp.testkit.OpenApiCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a client relies on when it puts a collection back as it was. */
final class RestoringTest extends SimulatorFixture {
  private final List<String> undescribed = new ArrayList<>();

  @Test
  void validationCanBeSkipped() {
    root.put("/_api/collection/a/properties", json("{'schema': {'rule': {'required': ['n']}}}"))
        .ok();
    audit();
    String skip = "?skipDocumentValidation=true";

    assertError(insert(root, "{'_key': 'k'}"), 400, 1620);
    root.post("/_api/document/a" + skip, json("[{'_key': 'k'}]")).ok();
    root.patch("/_api/document/a/k" + skip, json("{'x': 1}")).ok();
    root.put("/_api/document/a/k" + skip, json("{'x': 2}")).ok();
    assertError(root.put("/_api/document/a/k", json("{'x': 3}")), 400, 1620);
    assertThat(undescribed).isEmpty();
  }

  @Test
  void anIndexCanBeCreatedFromItsListing() {
    JsonNode definitions =
        json(
            """
            [{'type': 'persistent', 'fields': ['p'], 'storedValues': ['s'], 'unique': true},
             {'type': 'hash', 'fields': ['h']}, {'type': 'skiplist', 'fields': ['s']},
             {'type': 'ttl', 'fields': ['t'], 'expireAfter': 5}, {'type': 'geo', 'fields': ['g']},
             {'type': 'fulltext', 'fields': ['f']},
             {'type': 'mdi', 'fields': ['x'], 'fieldValueTypes': 'double'},
             {'type': 'mdi-prefixed', 'fields': ['x'], 'fieldValueTypes': 'double', 'prefixFields': ['p']},
             {'type': 'vector', 'fields': ['v'], 'params': {'metric': 'l2', 'dimension': 2}},
             {'type': 'inverted', 'fields': ['i', {'name': 'j', 'analyzer': 'text_en'}],
              'storedValues': [['s']], 'primarySort': {'fields': [{'field': 'i', 'direction': 'desc'}]}}]
            """);
    definitions.forEach(definition -> root.post("/_api/index?collection=a", definition).ok());
    audit();

    indexes("a").forEach(listed -> root.post("/_api/index?collection=b", listed).ok());

    assertThat(indexes("b")).hasSize(definitions.size()).isEqualTo(indexes("a"));
    assertThat(undescribed).allMatch(problem -> problem.matches(".*type '(hash|skiplist)'"));
  }

  @Test
  void globallyUniqueIdsNameTheServerOrTheCluster() {
    String own = uniqueId(root.get("/_api/collection/a").ok());
    assertThat(own).matches("h[0-9A-F]{12}/\\d+");
    assertThat(
            uniqueId(root.post("/_api/view", json("{'name': 'v', 'type': 'search-alias'}")).ok()))
        .startsWith(own.substring(0, 14));
    try (Simulator single = Simulator.builder().start();
        Simulator cluster = Simulator.builder().cluster(true).start()) {
      assertThat(uniqueId(createIn(single))).doesNotStartWith(own.substring(0, 14));
      JsonNode sharded = createIn(cluster);
      assertThat(uniqueId(sharded)).isEqualTo("c" + sharded.path("id").asText() + "/");
    }
  }

  @Test
  void everyCommittedWriteChangesTheRevision() {
    String early = beginWriting();
    insert(within(early), "{}").ok();
    List<Runnable> writes =
        List.of(
            () -> insert(root, "{'_key': 'k'}").ok(),
            () -> root.put("/_api/transaction/" + early, Map.of()).ok(),
            () -> root.patch("/_api/document/a/k", json("{'n': 1}")).ok(),
            () -> root.put("/_api/document/a/k", json("{'n': 1}")).ok(),
            () -> root.delete("/_api/document/a/k").ok(),
            () -> root.post("/_api/cursor", Map.of("query", "INSERT {} INTO a")).ok(),
            () -> root.put("/_api/collection/a/truncate", Map.of()).ok());
    List<String> revisions = new ArrayList<>(List.of(revision()));
    for (Runnable write : writes) {
      write.run();
      revisions.add(revision());
    }

    assertThat(revisions).doesNotHaveDuplicates();
  }

  private void audit() {
    OpenApiCheck.forVersion(3)
        .ifPresent(check -> simulator.onRequest(sent -> undescribed.addAll(check.problems(sent))));
  }

  private String revision() {
    return root.get("/_api/collection/a/revision").ok().path("revision").asText();
  }

  private List<ObjectNode> indexes(String collection) {
    return root.get("/_api/index?collection=" + collection)
        .ok()
        .path("indexes")
        .valueStream()
        .skip(1)
        .map(index -> ((ObjectNode) index).remove(List.of("id", "selectivityEstimate")))
        .toList();
  }

  private static JsonNode createIn(Simulator other) {
    return ArangoHttp.of(other.url(), "root", "")
        .post("/_api/collection", Map.of("name", "a"))
        .ok();
  }

  private static String uniqueId(JsonNode source) {
    return source.path("globallyUniqueId").asText();
  }
}
