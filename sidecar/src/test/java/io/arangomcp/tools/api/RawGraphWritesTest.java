package io.arangomcp.tools.api;

import static io.arangomcp.testing.CatalogueClient.withApi;
import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.CatalogueClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StdioClient;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
  void aPathOrAnOperatorIsNotStoredAsAField() {
    List<JsonNode> before = stored();
    Map.of("Vertex", PART + ", vertex: 'nut'", "Edge", FIT)
        .forEach(
            (kind, target) -> {
              String path = "{" + target + ", _body: {'address.city': 'Ulm'}}";
              String operator = "{" + target + ", _body: {'$set': {size: 1}}}";
              assertThat(api.execute("update" + kind, path).text())
                  .contains("could mean two things");
              assertThat(api.execute("update" + kind, operator).text())
                  .contains("would store as a field");
              assertThat(api.execute("replace" + kind, operator).text())
                  .contains("would store as a field");
            });
    assertThat(stored()).isEqualTo(before);

    api.execute("updateEdge", "{" + FIT + ", _body: {'v1\\\\.2': 7}}").data();
    assertThat(sandbox.stored("fits").at("/0/v1.2").asInt()).isEqualTo(7);
  }

  private void graph(String name, String edges, String from, String to) {
    sandbox
        .db()
        .post(
            "/_api/gharial",
            json(
                "{name: '%s', edgeDefinitions: [{collection: '%s', from: ['%s'], to: ['%s']}]}"
                    .formatted(name, edges, from, to)))
        .ok();
  }

  @Test
  void aVertexGoesWithItsEdgesInEveryCollectionAndAllComeBack() {
    sandbox.collection("firms", "{_key: 'acme'}");
    sandbox.edgeCollection(
        "sells",
        "{_key: 'a', _from: 'firms/acme', _to: 'parts/nut'}",
        "{_key: 'b', _from: 'firms/acme', _to: 'parts/bolt'}");
    sandbox.edgeCollection(
        "loose",
        "{_key: 'l', _from: 'firms/acme', _to: 'parts/nut'}",
        "{_key: 'm', _from: 'firms/acme', _to: 'fits/e'}");
    graph("trade", "sells", "firms", "parts");
    List<JsonNode> before = List.of(sandbox.stored("sells"), Json.array(stored()));
    String nut = PART + ", vertex: 'nut'";

    JsonNode preview = api.execute("deleteVertex", "{" + nut + "}", "dry_run", true).data();
    api.confirmed("deleteVertex", "{" + nut + ", max_changes: 4}").error("max_changes_exceeded");
    assertThat(List.of(sandbox.stored("sells"), Json.array(stored()))).isEqualTo(before);
    ToolReply real = api.confirmed("deleteVertex", "{" + nut + ", max_changes: 5}");

    assertThat(each(preview.path("sample"), "id"))
        .containsExactlyInAnyOrder("parts/nut", "fits/e", "loose/l", "loose/m", "sells/a");
    assertThat(real.data()).isEqualTo(json("{error: false, code: 202, removed: true}"));
    assertThat(sandbox.stored("fits")).isEmpty();
    assertThat(each(sandbox.stored("sells"), "_key")).containsExactly("b");
    assertThat(sandbox.stored("loose")).isEmpty();
    api.client().call("undo-change", "change_id", real.meta().path("change_id")).data();
    assertThat(sandbox.stored("loose")).hasSize(2);
    assertThat(List.of(sandbox.stored("sells"), Json.array(stored()))).isEqualTo(before);
  }

  @Test
  void anApprovalIsVoidOnceAnotherEdgeWouldGo() {
    StdioClient client =
        sandbox.start(
            "admin",
            withApi(sandbox, "MCP_CONFIRMATION_MODE", "client", "MCP_PREVIEW_SECONDS", "60"));
    client.initialize("2025-06-18", json("{elicitation: {}}"));
    CompletableFuture<ToolReply> reply =
        client.callLater(
            "execute-operation",
            Json.object(
                "operation", "deleteVertex", "arguments", json("{" + PART + ", vertex: 'nut'}")));
    JsonNode question = client.nextMessage();

    sandbox.db().delete("/_api/document/fits/e").ok();
    sandbox.db().post("/_api/document/fits", json("{_from: 'parts/bolt', _to: 'parts/nut'}")).ok();
    client.approve(question);

    assertThat(question.at("/params/message").asText()).contains("parts/nut", "fits/e");
    Await.result(reply).error("confirmation_stale");
    assertThat(sandbox.stored("parts")).hasSize(2);
    assertThat(sandbox.stored("fits")).hasSize(1);
  }

  @Test
  void anEdgeGoesWithTheEdgesThatEndAtItAndAllComeBack() {
    sandbox.edgeCollection("notes", "{_key: 'n', _from: 'parts/nut', _to: 'fits/e'}");
    graph("remarks", "notes", "parts", "fits");
    List<JsonNode> before = stored();

    JsonNode preview = api.execute("deleteEdge", "{" + FIT + "}", "dry_run", true).data();
    ToolReply real = api.confirmed("deleteEdge", "{" + FIT + "}");

    assertThat(each(preview.path("sample"), "id")).containsExactly("fits/e", "notes/n");
    assertThat(sandbox.stored("notes")).isEmpty();
    api.client().call("undo-change", "change_id", real.meta().path("change_id")).data();
    assertThat(stored()).isEqualTo(before);
    assertThat(sandbox.stored("notes")).hasSize(1);
  }

  @Test
  void anEdgeStaysIfEdgesAtItCouldBeHidden() {
    sandbox.edgeCollection("payroll", "{_from: 'parts/nut', _to: 'fits/e'}");
    graph("pay", "payroll", "parts", "fits");
    CatalogueClient narrowed =
        new CatalogueClient(
            new RulesFixture(sandbox).start("admin", RulesFixture.HIDE_PAYROLL, withApi(sandbox)));

    assertThat(narrowed.confirmed("deleteEdge", "{" + FIT + "}").error("access_denied"))
        .doesNotContain("payroll");
    assertThat(sandbox.stored("fits")).hasSize(1);
    assertThat(sandbox.stored("payroll")).hasSize(1);
  }

  @Test
  void aDeleteAnswersAndRefusesAsArangosRouteDoes() {
    sandbox.collection("firms", "{_key: 'acme'}");

    api.confirmed("deleteVertex", "{" + PART + ", vertex: 'none'}").error("1202");
    api.confirmed("deleteVertex", "{graph: 'none', collection: 'parts', vertex: 'nut'}")
        .error("1924");
    api.confirmed("deleteEdge", "{graph: 'machine', collection: 'parts', edge: 'nut'}")
        .error("1930");
    assertThat(
            api.confirmed("deleteVertex", "{graph: 'machine', collection: 'firms', vertex: 'acme'}")
                .isError())
        .isTrue();
    JsonNode answer =
        api.confirmed(
                "deleteVertex", "{" + PART + ", vertex: 'nut', returnOld: true, waitForSync: true}")
            .data();

    assertThat(sandbox.stored("firms")).hasSize(1);
    assertThat(answer.path("code").asInt()).isEqualTo(200);
    assertThat(answer.at("/old/size").asInt()).isEqualTo(5);
  }
}
