package io.arangomcp.tools.api;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.CatalogueClient;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.TestIssuer;
import io.arangomcp.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactSurfaceTest {
  private static final String ANN = "{collection_name: 'accounts', document_key_or_id: 'ann'}";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @BeforeEach
  void accounts() {
    sandbox.collection("accounts", "{_key: 'ann', balance: 10}", "{_key: 'bob', balance: 0}");
  }

  private CatalogueClient start(String profile) {
    return new CatalogueClient(sandbox.start(profile, "MCP_SURFACE", "compact"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"readonly", "rag", "developer", "operator", "admin"})
  void listsFiveToolsInAtMost1400Tokens(String profile) {
    McpClient client =
        sandbox.start(
            profile, "MCP_SURFACE", "compact", "MCP_TOOLSETS", "graph,search,template,files,api");

    assertThat(client.toolNames())
        .containsExactly(
            "read-aql-query",
            "describe-schema",
            "search-operations",
            "describe-operation",
            "execute-operation");
    int tokens = Json.text(client.tools()).length() / 4;
    System.out.printf("The compact list in %s: %d tokens%n", profile, tokens);
    assertThat(tokens).isLessThanOrEqualTo(1400);
    assertThat(client.tools().at("/4/annotations/readOnlyHint").asBoolean())
        .isEqualTo(profile.equals("readonly"));
  }

  @Test
  void instructionsAndPromptsSayHowToReachWhatIsNotListed() {
    for (String surface : List.of("compact", "full")) {
      McpClient client = sandbox.start("developer", "MCP_SURFACE", surface);
      JsonNode welcome =
          client.result(
              "initialize",
              "protocolVersion",
              "2025-06-18",
              "capabilities",
              Json.object(),
              "clientInfo",
              Json.object("name", "test", "version", "1"));
      JsonNode prompt =
          client.result(
              "prompts/get", "name", "safe-aql-workflow", "arguments", Json.object("task", "x"));

      assertThat(prompt.toString()).contains("explain-aql-query");
      assertThat(
              List.of(
                  welcome.path("instructions").asText().contains("execute-operation"),
                  prompt.toString().contains("execute-operation"),
                  client.toolNames().contains("execute-operation")))
          .containsOnly(surface.equals("compact"));
    }
  }

  @Test
  void searchesDescribesAndExecutesATool() {
    CatalogueClient catalogue = start("developer");

    JsonNode found =
        catalogue.client().call("search-operations", "query", "remove a record", "limit", 1).data();
    JsonNode contract = catalogue.describe("delete-document").data();
    ToolReply preview = catalogue.execute("delete-document", ANN, "dry_run", true);
    ToolReply deleted = catalogue.confirmed("delete-document", ANN);

    assertThat(found.path("operations"))
        .singleElement()
        .satisfies(
            first -> {
              assertThat(first.path("operation").asText()).isEqualTo("delete-document");
              assertThat(first.path("confirmation").asText()).isEqualTo("human");
              assertThat(first.path("required"))
                  .isEqualTo(json("['collection_name', 'document_key_or_id']"));
            });
    assertThat(found.path("matches").asInt()).isGreaterThan(1);
    assertThat(contract.at("/input_schema/properties").has("dry_run")).isTrue();
    assertThat(contract.path("example"))
        .isEqualTo(
            json(
                "{operation: 'delete-document', arguments: {collection_name: 'orders', document_key_or_id: '1001'}}"));
    assertThat(preview.data().path("would_change").asInt()).isOne();
    assertThat(deleted.meta().path("tool").asText()).isEqualTo("delete-document");
    assertThat(sandbox.stored("accounts")).hasSize(1);
    assertThat(sandbox.auditEvents())
        .hasSize(3)
        .allSatisfy(
            event -> {
              assertThat(event.path("action").asText()).isEqualTo("delete-document");
              assertThat(event.path("via").asText()).isEqualTo("execute-operation");
              assertThat(event.at("/target/collection_name").asText()).isEqualTo("accounts");
            });
  }

  @Test
  void runsANamedTransactionInsideAnOpenOne() {
    CatalogueClient catalogue = start("developer");
    String transfer = "{from: 'accounts/ann', to: 'accounts/bob', amount: 4}";
    JsonNode contract = catalogue.describe("transaction:transfer").data();
    String id =
        catalogue
            .execute("begin-transaction", "{write: ['accounts']}")
            .data()
            .path("transaction_id")
            .asText();

    catalogue.execute("transaction:transfer", transfer, "transaction_id", id).data();
    assertThat(sandbox.stored("accounts").at("/1/balance").asInt()).isZero();
    catalogue.confirmed("commit-transaction", "{transaction_id: '" + id + "'}").data();

    assertThat(sandbox.stored("accounts").at("/1/balance").asInt()).isEqualTo(4);
    assertThat(contract.at("/policy/confirmation").asText()).isEqualTo("none");
    assertThat(contract.at("/example/arguments").has("amount")).isTrue();
    assertThat(sandbox.auditEvents().get(1).at("/target/name").asText()).isEqualTo("transfer");
    assertThat(catalogue.execute("transfer", transfer).error("operation_denied"))
        .contains("Did you mean transaction:transfer?");
  }

  @Test
  void findsRunsAndPagesAnOperatorsTemplate() throws IOException {
    Files.writeString(
        Files.createDirectory(sandbox.directory().resolve("templates")).resolve("bank.json"),
        json("""
            {category: 'bank', templates: {statement: {
              description: 'Monthly statement lines.',
              query: 'FOR line IN 1..@lines RETURN line',
              params: {lines: {type: 'int', required: true}}}}}
            """)
            .toString());
    CatalogueClient catalogue =
        new CatalogueClient(
            sandbox.start(
                "readonly",
                "MCP_SURFACE",
                "compact",
                "MCP_TOOLSETS",
                "template",
                "MCP_TEMPLATES_DIR",
                "templates"));
    String name = "template:bank.statement";

    JsonNode first = catalogue.execute(name, "{lines: 101}").data();
    JsonNode rest = catalogue.execute(name, "{cursor: " + first.path("cursor") + "}").data();

    assertThat(catalogue.search("the statement for a month")).startsWith(name);
    assertThat(catalogue.search("upsert")).doesNotContain("template:crud.upsert");
    assertThat(catalogue.describe(name).data().at("/example/arguments").has("lines")).isTrue();
    assertThat(first.path("results")).hasSize(100);
    assertThat(rest.path("results").toString()).isEqualTo("[101]");
    catalogue.execute("template:crud.upsert", "{key: 'a'}").error("operation_denied");
    assertThat(start("readonly").search("atlas")).isEmpty();
  }

  @Test
  void anOperatorsTemplateComesBeforeTheToolsThatCouldDoItsWork() throws IOException {
    Files.writeString(
        Files.createDirectory(sandbox.directory().resolve("templates")).resolve("firm.json"),
        json("""
            {category: 'firm', templates: {
              top_customers: {query: 'RETURN 1', description: 'The customers in a city who have spent the most.'},
              open_tickets: {query: 'RETURN 1', description: 'Support tickets that nobody has answered.'},
              headcount: {query: 'RETURN 1', description: 'Count the employees in each department.'}}}
            """)
            .toString());
    CatalogueClient catalogue =
        new CatalogueClient(
            sandbox.start(
                "admin",
                "MCP_SURFACE",
                "compact",
                "MCP_TOOLSETS",
                "template",
                "MCP_TEMPLATES_DIR",
                "templates"));

    Map.of(
            "which customers spent most in Oslo", "top_customers",
            "list the open tickets", "open_tickets",
            "how many employees per department", "headcount")
        .forEach(
            (task, name) -> assertThat(catalogue.search(task)).startsWith("template:firm." + name));
  }

  @Test
  void showsAndRunsOnlyWhatTheCallerMayUse() {
    CatalogueClient reader = start("readonly");
    CatalogueClient denied =
        new CatalogueClient(
            sandbox.start(
                "developer", "MCP_SURFACE", "compact", "MCP_DENIED_TOOLS", "delete-document"));

    for (CatalogueClient catalogue : List.of(reader, denied)) {
      assertThat(catalogue.search("delete a document or vertex"))
          .contains("read-document")
          .doesNotContain("delete-document", "transaction:delete-vertex");
      catalogue.describe("delete-document").error("operation_denied");
      catalogue.describe("transaction:delete-vertex").error("operation_denied");
      assertThat(catalogue.execute("delete-document", ANN).isUnavailable()).isTrue();
      assertThat(catalogue.execute("getVersion", "{}").error("operation_denied"))
          .contains("MCP_TOOLSETS");
    }
    assertThat(sandbox.stored("accounts")).hasSize(2);
  }

  @Test
  void badArgumentsAreNamed() {
    CatalogueClient catalogue = start("developer");

    assertThat(catalogue.execute("read-documnt", ANN).error("operation_denied"))
        .contains("Did you mean read-document?");
    catalogue
        .execute("execute-operation", "{operation: 'list-databases'}")
        .error("operation_denied");
    assertThat(catalogue.execute("read-document", "{key: 'ann'}").error("tool_execution_error"))
        .contains("document_key_or_id");
    assertThat(
            catalogue
                .execute("list-collections", "{database_name: 'a'}", "database_name", "b")
                .error("tool_execution_error"))
        .contains("given twice");
    for (String query : List.of(" ", "x".repeat(1001))) {
      catalogue.client().call("search-operations", "query", query).error("tool_execution_error");
    }
    assertThat(catalogue.search("zebra")).isEmpty();
  }

  @Test
  void anAbortIsNeverRefusedForRate() {
    CatalogueClient catalogue =
        new CatalogueClient(
            sandbox.start(
                "developer",
                "MCP_SURFACE",
                "compact",
                "MCP_ACTOR_RATE_LIMIT_PER_MINUTE",
                "1",
                "MCP_ACTOR_RATE_LIMIT_BURST",
                "1"));
    JsonNode begun = catalogue.execute("begin-transaction", "{write: ['accounts']}").data();

    catalogue.execute("list-collections", "{}").error("rate_limit_exceeded");
    assertThat(
            catalogue
                .execute("abort-transaction", "{}", "transaction_id", begun.path("transaction_id"))
                .isError())
        .isFalse();
  }

  @Test
  void aTokenIsHeldToItsDatabasesAndScopes() throws IOException {
    TestIssuer issuer = new TestIssuer(sandbox);
    HttpSidecar sidecar =
        sandbox.startHttp(
            "admin",
            CatalogueClient.withApi(sandbox, issuer.settings("ARANGO_DEFAULT_DB_NAME", "_system")));
    var claims = issuer.claims("alice").put("scope", "mcp:read");
    claims.set("arangodb_databases", Json.array().add(sandbox.name()));
    CatalogueClient catalogue =
        new CatalogueClient(sidecar.client("alice", TestIssuer.bearer(claims)));
    String accounts = "{'collection-name': 'accounts', database_name: '" + sandbox.name() + "'}";

    assertThat(catalogue.execute("getCollectionCount", accounts).data().path("count").asInt())
        .isEqualTo(2);
    catalogue.execute("truncateCollection", accounts).error("insufficient_scope");
    catalogue.execute("list-collections", "{}").error("database_access_denied");
    catalogue.execute("getMetrics", "{}").error("database_access_denied");
    assertThat(catalogue.search("truncate a collection")).doesNotContain("truncateCollection");
  }
}
