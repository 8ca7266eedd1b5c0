package io.arangomcp.tools.api;

import static io.arangomcp.testing.CatalogueClient.withApi;
import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.testing.CatalogueClient;
import io.arangomcp.testing.CommandResult;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One request, to be rid of the document stock/bolt, with everything switched on. */
class EveryRoadTest {
  private static final String REMOVE = "FOR d IN stock FILTER d.count == 2 REMOVE d IN stock";
  private static final String VERTEX = "{id: 'stock/bolt', edge_collections: ['fits']}";
  private static final String SCRIPT =
      "function () { require(\"@arangodb\").db.stock.remove(\"bolt\"); }";

  private record Road(String operation, String arguments) {}

  private static final List<Road> TOOLS =
      List.of(
          new Road("delete-document", "{collection_name: 'stock', document_key_or_id: 'bolt'}"),
          new Road(
              "delete-documents-bulk",
              "{collection_name: 'stock', documents_data: [{_key: 'bolt'}]}"),
          new Road("delete-documents-bulk", "{collection_name: 'stock', filters: {count: 2}}"),
          new Road("execute-aql-query", "{aql_query: '" + REMOVE + "'}"),
          new Road(
              "apply-changes",
              "{changes: [{action: 'remove', collection_name: 'stock', document_key: 'bolt'}]}"),
          new Road("run-named-transaction", "{name: 'delete-vertex', params: " + VERTEX + "}"),
          new Road("execute-transaction", "{command: '" + SCRIPT + "', write: ['stock']}"),
          new Road("run-template", "{template_id: 'shop.scrap'}"),
          new Road("run-template", "{template_id: 'mine.scrap'}"),
          new Road("shop-scrap", "{}"),
          new Road("delete-graph", "{graph_name: 'parts', drop_collections: true}"),
          new Road("delete-collection", "{collection_name: 'stock'}"));

  private static final List<Road> OTHER_OPERATIONS =
      List.of(
          new Road("template:shop.scrap", "{}"),
          new Road("template:mine.scrap", "{}"),
          new Road("transaction:delete-vertex", VERTEX),
          new Road("transaction:move-documents", "{from: 'stock', to: 'bin', keys: ['bolt']}"),
          new Road(
              "transaction:merge-vertices",
              "{keep: 'stock/nut', duplicate: 'stock/bolt', edge_collections: ['fits']}"),
          new Road("deleteDocument", "{collection: 'stock', key: 'bolt'}"),
          new Road("deleteDocuments", "{collection: 'stock', _body: ['bolt']}"),
          new Road("deleteVertex", "{graph: 'parts', collection: 'stock', vertex: 'bolt'}"),
          new Road("truncateCollection", "{'collection-name': 'stock'}"),
          new Road("deleteCollection", "{'collection-name': 'stock'}"));

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private String[] settings;
  private McpClient client;
  private CatalogueClient catalogue;

  @BeforeEach
  void start() throws IOException {
    Files.writeString(
        Files.createDirectory(sandbox.directory().resolve("templates")).resolve("shop.json"),
        json("{category: 'shop', templates: {scrap: {expose: true, query: '" + REMOVE + "'}}}")
            .toString());
    settings =
        withApi(
            sandbox,
            "MCP_TOOLSETS",
            "api,template,files",
            "MCP_TEMPLATES_DIR",
            "templates",
            "MCP_EXPORT_ROOT",
            "out",
            "ENABLE_JS_TRANSACTIONS",
            "true",
            "MCP_PREVIEW_SECONDS",
            "25",
            "MCP_JS_REHEARSAL_SECONDS",
            "25");
    client = sandbox.start("admin", settings);
    catalogue = new CatalogueClient(client);
    restock();
    client
        .confirmed(
            "save-template",
            "template_id",
            "mine.scrap",
            "description",
            "Scrap.",
            "aql_query",
            REMOVE)
        .data();
  }

  private void restock() {
    sandbox.db().delete("/_api/gharial/parts");
    List.of("stock", "fits", "bin")
        .forEach(name -> sandbox.db().delete("/_api/collection/" + name));
    sandbox.collection("stock", "{_key: 'bolt', count: 2}", "{_key: 'nut', count: 5}");
    sandbox.collection("bin");
    JsonNode graph =
        json(
            "{name: 'parts', edgeDefinitions: [{collection: 'fits', from: ['stock'], to: ['stock']}]}");
    sandbox.db().post("/_api/gharial", graph).ok();
  }

  private boolean isStored() {
    return sandbox.db().get("/_api/document/stock/bolt").status() == 200;
  }

  private ToolReply direct(Road road) {
    return client.call(road.operation(), (ObjectNode) json(road.arguments()));
  }

  /** The confirmed call shows that it was the confirmation, and nothing else, that was lacking. */
  private void assertRunsOnlyWhenConfirmed(Road road) {
    String token = catalogue.tokenFor(catalogue.execute(road.operation(), road.arguments()));
    ToolReply guessed =
        catalogue.execute(road.operation(), road.arguments(), "confirmation_token", "yes");
    assertThat(guessed.code()).as("%s", road).startsWith("confirmation_");
    assertThat(isStored()).as("%s", road).isTrue();

    if (road.operation().matches("delete-?[cC]ollection")) {
      // ArangoDB keeps a collection that is part of a graph.
      sandbox.db().delete("/_api/gharial/parts").ok();
    }
    catalogue.execute(road.operation(), road.arguments(), "confirmation_token", token).data();
    assertThat(isStored()).as("%s, confirmed", road).isFalse();
    restock();
  }

  @Test
  void aToolWaitsForAConfirmationCalledDirectlyOrThroughTheCatalogue() {
    for (Road road : TOOLS) {
      direct(road).error("confirmation_required");
      assertRunsOnlyWhenConfirmed(road);
    }
  }

  @Test
  void soDoTemplatesNamedTransactionsAndTheHttpApi() {
    OTHER_OPERATIONS.forEach(this::assertRunsOnlyWhenConfirmed);
  }

  @Test
  void soDoTheCommitOfADeleteAndTheUndoingOfAnInsert() {
    JsonNode begun = client.call("begin-transaction", "write", List.of("stock")).data();
    Road delete = TOOLS.getFirst();
    catalogue
        .execute(
            delete.operation(), delete.arguments(), "transaction_id", begun.path("transaction_id"))
        .data();
    assertRunsOnlyWhenConfirmed(
        new Road("commit-transaction", "{transaction_id: " + begun.path("transaction_id") + "}"));

    sandbox.db().delete("/_api/document/stock/bolt").ok();
    ToolReply created =
        direct(
            new Road(
                "create-document", "{collection_name: 'stock', document_data: {_key: 'bolt'}}"));
    assertRunsOnlyWhenConfirmed(
        new Road("undo-change", "{change_id: " + created.meta().path("change_id") + "}"));
  }

  @Test
  void soDoAnIndexThatWouldExpireItAndTheDropOfItsDatabase() {
    String ttl = "type: 'ttl', fields: ['count'], expireAfter: 1";

    for (Road road :
        List.of(
            new Road("create-index", "{collection_name: 'stock', index_definition: {" + ttl + "}}"),
            new Road("createIndexTtl", "{collection: 'stock', " + ttl + "}"))) {
      catalogue.execute(road.operation(), road.arguments()).error("confirmation_required");
    }
    sandbox
        .start("admin", "ARANGO_DEFAULT_DB_NAME", "_system")
        .call("delete-database", "database_name", sandbox.name())
        .error("confirmation_required");

    assertThat(each(sandbox.db().get("/_api/index?collection=stock").ok().path("indexes"), "type"))
        .containsExactly("primary");
  }

  @Test
  void noToolThatTakesAqlRunsIt() {
    List<String> takingAql =
        sandbox.sidecar().gate().exposure().all().stream()
            .filter(
                tool -> tool.parameters().stream().anyMatch(one -> one.name().equals("aql_query")))
            .map(Tool::name)
            .toList();

    for (String tool : takingAql) {
      ObjectNode arguments = (ObjectNode) catalogue.describe(tool).data().at("/example/arguments");
      arguments.put("aql_query", REMOVE).remove(List.of("bind_vars", "params"));
      assertThat(client.call(tool, arguments).code())
          .as(tool)
          .isIn("", "aql_policy_denied", "confirmation_required");
      assertThat(isStored()).as(tool).isTrue();
    }
    Map<String, String> query = Map.of("aql_query", REMOVE);
    JsonNode compared = client.call("compare-aql-queries", "queries", List.of(query, query)).data();

    assertThat(each(compared.path("per_query"), "error_code")).containsOnly("aql_policy_denied");
    assertThat(takingAql).contains("read-aql-query", "profile-aql-query", "export-data");
    assertThat(isStored()).isTrue();
  }

  @Test
  void previewsKeepItAndTheOtherRoutesAreRefused() {
    for (Road road : TOOLS) {
      catalogue.execute(road.operation(), road.arguments(), "dry_run", true).data();
    }
    direct(new Road("check-transaction", "{command: '" + SCRIPT + "', write: ['stock']}")).data();
    for (Road road :
        List.of(
            new Road("createAqlQueryCursor", "{query: '" + REMOVE + "'}"),
            new Road("executeJavaScriptTransaction", "{action: '" + SCRIPT + "'}"),
            new Road("createTask", "{command: '" + SCRIPT + "'}"),
            new Road("executeCode", "{_body: '" + SCRIPT + "'}"))) {
      catalogue.execute(road.operation(), road.arguments()).error("operation_denied");
    }
    catalogue
        .execute("importData", "{collection: 'stock', overwrite: true, _body: []}")
        .error("tool_execution_error");

    assertThat(isStored()).isTrue();
  }

  private static Stream<Road> everyRoad() {
    return Stream.concat(TOOLS.stream(), OTHER_OPERATIONS.stream());
  }

  /** A refusal that no confirmation would lift. */
  private void assertRefused(CatalogueClient narrowed, Road road) {
    ToolReply reply = narrowed.execute(road.operation(), road.arguments());
    assertThat(reply.isError()).as("%s", road).isTrue();
    assertThat(reply.code()).as("%s", road).isIn("", "operation_denied", "tool_error");
    assertThat(isStored()).as("%s", road).isTrue();
  }

  @Test
  void theReadonlyProfileRefusesEveryRoad() {
    CatalogueClient readonly = new CatalogueClient(sandbox.start("readonly", settings));

    everyRoad().forEach(road -> assertRefused(readonly, road));
  }

  @Test
  void denyingTheDirectToolsLeavesOnlyScriptsTheOperatorsTemplatesAndOtherTools() {
    String denied = "delete-document,delete-documents-bulk,delete-collection,execute-aql-query";
    CatalogueClient narrowed =
        new CatalogueClient(
            sandbox.start(
                "admin",
                Stream.concat(Stream.of(settings), Stream.of("MCP_DENIED_TOOLS", denied))
                    .toArray(String[]::new)));
    Set<String> stillOffered =
        Set.of("execute-transaction", "delete-graph", "shop-scrap", "template:shop.scrap");

    for (Road road : everyRoad().toList()) {
      if (stillOffered.contains(road.operation()) || road.arguments().contains("shop.scrap")) {
        narrowed.execute(road.operation(), road.arguments()).error("confirmation_required");
      } else {
        assertRefused(narrowed, road);
      }
    }
  }

  @Test
  void theRoadsBesideMcpAskToo() {
    HttpSidecar http = sandbox.startHttp("admin", settings);
    Map<String, String> variables = sandbox.variables("MCP_PROFILE", "admin");

    int status =
        http.send(
                "POST",
                "/transactions/delete-vertex",
                Json.text(Json.object("params", json(VERTEX))),
                "Authorization",
                "Bearer " + HttpSidecar.TOKEN)
            .statusCode();
    CommandResult run =
        sandbox.run(
            variables, "transactions", "run", "delete-vertex", "--params", json(VERTEX).toString());
    CommandResult export = sandbox.run(variables, "export", "gone.json", "--query", REMOVE);

    assertThat(status).isEqualTo(428);
    assertThat(run.out() + run.err()).contains("--yes");
    assertThat(export.out() + export.err()).contains("aql_policy_denied");
    assertThat(isStored()).isTrue();
  }
}
