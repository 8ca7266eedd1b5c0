package io.arangomcp.tools.view;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import io.arangomcp.testkit.ArangoHttp;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class ViewToolsTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private McpClient client;

  @BeforeEach
  void start() {
    sandbox.collection("notes", "{_key: 'n', text: 'Running dogs'}");
    sandbox.collection("mails");
    client = sandbox.start("developer", "MCP_TOOLSETS", "search");
  }

  private ToolReply create(String type, String properties) {
    return client.call(
        "create-view", "view_name", "Süche + 1", "view_type", type, "properties", json(properties));
  }

  private ToolReply change(String tool, JsonNode properties) {
    return client.call(tool, "view_name", "Süche + 1", "properties", properties);
  }

  private JsonNode stored() {
    return sandbox.db().get("/_api/view/" + ArangoHttp.encode("Süche + 1") + "/properties").ok();
  }

  @Test
  void createsAViewThatCanBeSearched() {
    JsonNode created =
        create("arangosearch", "{links: {notes: {fields: {text: {analyzers: ['text_en']}}}}}")
            .data()
            .path("view_info");

    assertThat(created.fieldNames())
        .toIterable()
        .contains("global_id", "links", "commit_interval_msec", "primary_sort");
    assertThat(each(client.call("list-views").data().path("views"), "name"))
        .containsExactly("Süche + 1");
    assertThat(
            client
                .call("get-view-properties", "view_name", "Süche + 1")
                .data()
                .path("view_properties"))
        .isEqualTo(created);
    assertThat(
            sandbox
                .db()
                .query(
                    "FOR n IN @@v SEARCH ANALYZER(n.text == 'dog', 'text_en') OPTIONS {waitForSync: true} RETURN n._key",
                    Map.of("@v", "Süche + 1")))
        .isEqualTo(json("['n']"));
    assertThat(create("arangosearch", "{}").data().fieldNames())
        .toIterable()
        .containsExactly("status");
    assertThat(stored().path("links")).hasSize(1);
  }

  @Test
  void anUpdateKeepsOtherLinksAndAReplacementDoesNot() {
    create("arangosearch", "{links: {notes: {includeAllFields: true}}}").data();
    JsonNode mails = json("{links: {mails: {includeAllFields: true}}}");

    assertThat(change("update-view-properties", mails).data().at("/updated_properties/links"))
        .hasSize(2);
    change("replace-view-properties", json("{}")).error("tool_error");
    assertThat(stored().path("links")).hasSize(2);
    change("replace-view-properties", mails).data();
    assertThat(stored().path("links").fieldNames()).toIterable().containsExactly("mails");
  }

  @Test
  void whatWasReadCanBeSentBackAndWhatCannotChangeIsNamed() {
    ObjectNode read =
        (ObjectNode) create("arangosearch", "{links: {notes: {}}}").data().path("view_info");

    String whole =
        change("replace-view-properties", read.put("commit_interval_msec", 250))
            .data()
            .path("status")
            .asText();
    String fixed =
        change(
                "update-view-properties",
                json("{cleanupIntervalStep: 3, primarySort: [{field: 'text', asc: true}]}"))
            .data()
            .path("status")
            .asText();

    assertThat(stored().path("commitIntervalMsec").asInt()).isEqualTo(250);
    assertThat(whole).doesNotContain("fixed");
    assertThat(fixed).contains("fixed", "primarySort");
  }

  @Test
  void aSearchAliasNeedsItsIndexes() {
    sandbox
        .db()
        .post(
            "/_api/index?collection=notes",
            json("{type: 'inverted', name: 'words', fields: ['text']}"))
        .ok();

    assertThat(create("search-alias", "{}").error("tool_error")).contains("indexes");
    create("search-alias", "{indexes: [{collection: 'notes', index: 'words'}]}").data();
    change("replace-view-properties", json("{links: {}}")).error("tool_error");

    assertThat(each(stored().path("indexes"), "index")).containsExactly("words");
  }

  @Test
  void mistakesAreNamed() {
    assertThat(create("arangosearch", "{links: {_graphs: {}}}").error("tool_error"))
        .contains("system collection");
    create("fulltext", "{}").error("tool_execution_error");
    client.call("create-view", "view_name", "notes", "view_type", "arangosearch").error("1207");
    assertThat(client.call("get-view-properties", "view_name", "notes").error("tool_error"))
        .contains("list-views");
    change("update-view-properties", json("{links: {}}")).error("tool_error");

    assertThat(sandbox.db().get("/_api/view").ok().path("result")).isEmpty();
  }

  @Test
  void deletingNeedsConfirmationAndKeepsTheDocuments() {
    create("arangosearch", "{links: {notes: {}}}").data();

    client.call("delete-view", "view_name", "Süche + 1").error("confirmation_required");
    assertThat(
            client
                .confirmed("delete-view", "view_name", "Süche + 1")
                .data()
                .path("success")
                .asBoolean())
        .isTrue();
    assertThat(client.confirmed("delete-view", "view_name", "notes").data().has("success"))
        .isFalse();

    assertThat(sandbox.db().get("/_api/view").ok().path("result")).isEmpty();
    assertThat(sandbox.stored("notes")).hasSize(1);
  }
}
