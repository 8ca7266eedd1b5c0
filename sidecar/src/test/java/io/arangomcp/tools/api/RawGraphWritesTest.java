package io.arangomcp.tools.api;

import static io.arangomcp.testing.CatalogueClient.withApi;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testing.CatalogueClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The HTTP API's writes through a named graph are as safe as those of the document tools. */
class RawGraphWritesTest {
  private static final String PART = "graph: 'machine', collection: 'parts'";
  private static final String FIT = "graph: 'machine', collection: 'fits', edge: 'e'";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private CatalogueClient api;

  @BeforeEach
  void start() {
    sandbox.collection("parts", "{_key: 'bolt', size: 2}", "{_key: 'nut', size: 5}");
    sandbox.edgeCollection("fits", "{_key: 'e', _from: 'parts/nut', _to: 'parts/bolt'}");
    sandbox
        .db()
        .post(
            "/_api/gharial",
            json(
                "{name: 'machine', edgeDefinitions: [{collection: 'fits', from: ['parts'], to: ['parts']}]}"))
        .ok();
    api =
        new CatalogueClient(sandbox.start("admin", withApi(sandbox, "MCP_PREVIEW_SECONDS", "60")));
  }

  private List<JsonNode> stored() {
    return List.of(sandbox.stored("parts"), sandbox.stored("fits"));
  }

  @Test
  void eachIsPreviewedCappedAndUndone() {
    List<JsonNode> before = stored();
    Map.of(
            "createVertex", PART + ", _body: {size: 9}",
            "updateVertex", PART + ", vertex: 'nut', _body: {size: 9}",
            "replaceVertex", PART + ", vertex: 'nut', _body: {size: 9}",
            "updateEdge", FIT + ", _body: {size: 9}",
            "replaceEdge", FIT + ", _body: {_from: 'parts/bolt', _to: 'parts/nut', size: 9}")
        .forEach(
            (operation, fields) -> {
              String arguments = "{" + fields + "}";
              JsonNode preview = api.execute(operation, arguments, "dry_run", true).data();
              api.execute(operation, arguments, "max_changes", 0).error("max_changes_exceeded");
              assertThat(preview.at("/sample/0/after/size").asInt()).as(operation).isEqualTo(9);
              assertThat(stored()).as(operation).isEqualTo(before);

              ToolReply real = api.execute(operation, arguments);
              assertThat(real.data().has("old") || real.data().has("new")).as(operation).isFalse();
              assertThat(stored()).as(operation).isNotEqualTo(before);

              JsonNode change = real.meta().path("change_id");
              (operation.equals("createVertex")
                      ? api.client().confirmed("undo-change", "change_id", change)
                      : api.client().call("undo-change", "change_id", change))
                  .data();
              assertThat(stored()).as(operation).isEqualTo(before);
            });
  }

  @Test
  void theAnswerAndTheGraphsChecksAreArangosOwn() {
    JsonNode answer =
        api.execute(
                "updateVertex", "{" + PART + ", vertex: 'nut', returnOld: true, _body: {size: 9}}")
            .data();
    ToolReply dangling =
        api.execute(
            "updateEdge",
            "{" + FIT + ", _body: {_from: 'parts/nut', _to: 'parts/none'}}",
            "max_changes",
            1);

    assertThat(answer.at("/old/size").asInt()).isEqualTo(5);
    assertThat(answer.at("/vertex/_id").asText()).isEqualTo("parts/nut");
    dangling.error("1202");
    assertThat(sandbox.stored("fits").findValuesAsText("_to")).containsExactly("parts/bolt");
  }

  @Test
  void aDeleteThatTakesEdgesAlongSaysThatItHasNoPreviewAndNoUndo() {
    String nut = "{" + PART + ", vertex: 'nut'}";

    api.execute("deleteVertex", nut, "dry_run", true).error("preview_unavailable");
    assertThat(sandbox.stored("parts")).hasSize(2);

    assertThat(api.confirmed("deleteVertex", nut).meta().has("not_undoable")).isTrue();
    assertThat(sandbox.stored("fits")).isEmpty();
  }
}
