package io.arangomcp.tools.index;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class IndexToolsTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private McpClient client;

  @BeforeEach
  void start() {
    sandbox.collection(
        "places", "{kind: 1, x: 1, y: 2, v: [1, 0]}", "{kind: 1, x: 3, y: 4, v: [0, 1]}");
    client = sandbox.start("developer");
  }

  private static ObjectNode definition(String definition) {
    return Json.object("collection_name", "places", "index_definition", json(definition));
  }

  private ToolReply create(String definition) {
    return client.call("create-index", definition(definition));
  }

  private ToolReply delete(String index) {
    return client.confirmed("delete-index", "collection_name", "places", "index_id_or_name", index);
  }

  private List<String> storedTypes() {
    return each(sandbox.db().get("/_api/index?collection=places").ok().path("indexes"), "type");
  }

  @Test
  void createsEveryTypeAndListsThemUnderTheContractsNames() {
    create("{type: 'persistent', fields: ['x'], unique: true}").data();
    create("{type: 'inverted', fields: [{name: 'title', analyzer: 'text_en'}]}").data();
    create("{type: 'geo', fields: ['at'], geoJson: true}").data();
    create("{type: 'mdi', fields: ['x', 'y'], fieldValueTypes: 'double'}").data();
    create(
            "{type: 'mdi-prefixed', fields: ['x', 'y'], prefixFields: ['kind'], fieldValueTypes: 'double'}")
        .data();
    JsonNode vector =
        create(
                "{type: 'vector', fields: ['v'], params: {metric: 'cosine', dimension: 2, nLists: 1}}")
            .data();

    JsonNode listed =
        client.call("list-indexes", "collection_name", "places").data().path("indexes");

    assertThat(storedTypes())
        .containsExactlyInAnyOrder(
            "primary", "persistent", "inverted", "geo", "mdi", "mdi-prefixed", "vector");
    assertThat(vector.at("/index_info/isNewlyCreated").asBoolean()).isTrue();
    assertThat(each(listed, "id"))
        .allMatch(id -> id.matches("\\d+"))
        .contains(vector.at("/index_info/id").asText());
    assertThat(listed.findValuesAsText("geo_json")).containsExactly("true");
    assertThat(listed.findValuesAsText("field_value_types")).containsOnly("double");
    assertThat(listed.findValues("selectivity")).isNotEmpty();
  }

  @Test
  void oldTypeNamesWorkOnEveryVersionButFulltextIsGoneFrom4() {
    create("{type: 'hash', fields: ['x']}").data();
    assertThat(create("{type: 'skiplist', fields: ['x']}").data().path("status").asText())
        .contains("exists already");
    ToolReply fulltext = create("{type: 'fulltext', fields: ['title']}");

    if (sandbox.backend().majorVersion() < 4) {
      assertThat(storedTypes()).containsExactlyInAnyOrder("primary", "persistent", "fulltext");
    } else {
      assertThat(fulltext.error("tool_error")).contains("inverted");
      assertThat(storedTypes()).containsExactly("primary", "persistent");
    }
  }

  @Test
  void aTtlIndexNeedsConfirmationHoweverItIsSpelled() {
    String ttl = "{type: 'TTL', fields: ['expires'], expireAfter: 60}";

    assertThat(create(ttl).error("confirmation_required")).contains("deletes");
    assertThat(storedTypes()).containsExactly("primary");
    client.confirmed("create-index", definition(ttl)).data();
    assertThat(
            client
                .call("list-indexes", "collection_name", "places")
                .data()
                .at("/indexes/1/expiry_time")
                .asInt())
        .isEqualTo(60);
  }

  @Test
  void aVectorIndexThatCouldNotBeTrainedIsNoSuccess() {
    String definition =
        "{type: 'vector', fields: ['v'], params: {metric: 'l2', dimension: 2, nLists: 50}}";

    ToolReply reply = create(definition);

    assertThat(reply.error("partial_failure")).contains("training failed", "delete-index");
    assertThat(reply.details().at("/index_info/trainingState").asText()).isEqualTo("unusable");
    create(definition).error("tool_error");
  }

  @Test
  void refusesBadDefinitions() {
    assertThat(create("{type: 'persistant', fields: ['x']}").error("tool_error"))
        .contains("Did you mean persistent?");
    assertThat(create("{type: 'persistent', fields: []}").error("tool_error")).contains("fields");
    create("{type: 'persistent', fields: ['kind'], unique: true}").error("1210");
    client
        .call(
            "create-index",
            definition("{type: 'persistent', fields: ['x']}").put("collection_name", "nowhere"))
        .error("tool_error");
    client.call("list-indexes", "collection_name", "nowhere").error("tool_error");
    assertThat(storedTypes()).containsExactly("primary");
  }

  @Test
  void dropsByNameOrIdWhenConfirmedButNeverThePrimaryIndex() {
    create("{type: 'persistent', fields: ['x'], name: 'by_x'}").data();
    String id = create("{type: 'persistent', fields: ['y']}").data().at("/index_info/id").asText();

    client
        .call("delete-index", "collection_name", "places", "index_id_or_name", "by_x")
        .error("confirmation_required");
    assertThat(delete("by_z").error("tool_error")).contains("Did you mean by_x?");
    assertThat(delete("0").error("tool_error")).contains("primary");
    assertThat(storedTypes()).hasSize(3);
    assertThat(delete("by_x").data().path("success").asBoolean()).isTrue();
    delete("places/" + id).data();
    assertThat(storedTypes()).containsExactly("primary");
  }

  /** So answers RestVersionHandler.cpp, under --server.harden, to all but administrators. */
  @Test
  void aServerThatHidesItsVersionStillGetsItsVectorIndex() {
    sandbox
        .simulator()
        .faults()
        .on("GET", "/_api/version")
        .always()
        .answer(Reply.json(200, json("{server: 'arango', license: 'community'}")));

    create("{type: 'vector', fields: ['v'], params: {metric: 'l2', dimension: 2, nLists: 1}}")
        .data();

    assertThat(storedTypes()).contains("vector");
  }
}
