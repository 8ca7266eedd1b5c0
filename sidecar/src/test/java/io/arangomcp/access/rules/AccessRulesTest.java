package io.arangomcp.access.rules;

import static io.arangomcp.testing.RulesFixture.HIDE_PAYROLL;
import static io.arangomcp.testing.RulesFixture.SECRET;
import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StateDatabase;
import io.arangomcp.testing.ToolReply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AccessRulesTest {
  private static final String READ = "read-aql-query";
  private static final String EXECUTE = "execute-aql-query";
  private static final String DENIED = "access_denied";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final RulesFixture rules = new RulesFixture(sandbox);

  @BeforeEach
  void createData() {
    rules.createData();
  }

  private static String begin(McpClient client, Object... arguments) {
    return client.call("begin-transaction", arguments).data().path("transaction_id").asText();
  }

  private static JsonNode rows(McpClient client, String query) {
    return client.call(READ, "aql_query", query).data().path("results");
  }

  @Test
  void noQueryReachesAHiddenCollection() {
    String id = sandbox.db().get("/_api/collection/payroll").ok().path("id").asText();
    McpClient client = rules.start("developer", HIDE_PAYROLL);
    String transaction = begin(client, "write", List.of("people"), "allow_implicit", true);
    Map<String, String> queries =
        Map.ofEntries(
            Map.entry("FOR p IN payroll RETURN p", "{}"),
            Map.entry("FOR p IN @@c RETURN p", "{'@c': 'payroll'}"),
            Map.entry("FOR q IN @@c RETURN q", "{'@c': '" + id + "'}"),
            Map.entry("RETURN DOCUMENT(CONCAT('pay', 'roll/ann'))", "{}"),
            Map.entry("RETURN DOCUMENT(CONCAT(@id, '/ann'))", "{id: '" + id + "'}"),
            Map.entry("FOR e IN paid RETURN DOCUMENT(e._to)", "{}"),
            Map.entry("FOR v IN 1..2 OUTBOUND 'people/ann' knows RETURN v", "{}"),
            Map.entry("FOR v IN OUTBOUND 'people/ann' GRAPH 'closed' RETURN v", "{}"),
            Map.entry("FOR d IN closed_view RETURN d", "{}"),
            Map.entry("FOR d IN @@v RETURN d", "{'@v': 'closed_view'}"),
            Map.entry("RETURN COLLECTIONS()", "{}"),
            Map.entry("RETURN COLLECTION_COUNT(CONCAT('pay', 'roll'))", "{}"),
            Map.entry("RETURN SCHEMA_GET(CONCAT('pay', 'roll'))", "{}"),
            Map.entry("RETURN CALL('DOCUMENT', 'payroll/ann')", "{}"),
            Map.entry("RETURN DOCUMENT(CONCAT('_', 'graphs/closed'))", "{}"));

    queries.forEach(
        (query, values) -> {
          if (sandbox.backend().majorVersion() == 4 && query.contains("CONCAT(@id")) {
            return; // In ArangoDB 4 a numeric id names no collection.
          }
          for (String tool : List.of(READ, EXECUTE)) {
            for (String within : List.of("", transaction)) {
              ToolReply reply =
                  client.call(
                      tool,
                      "aql_query",
                      query,
                      "bind_vars",
                      json(values),
                      "transaction_id",
                      within);
              assertThat(reply.code()).as("%s: %s", query, reply.text()).isEqualTo(DENIED);
              assertThat(reply.text()).doesNotContain(SECRET, "payroll");
            }
          }
        });
    client
        .confirmed(
            EXECUTE, "aql_query", "INSERT {copy: DOCUMENT(CONCAT('pay', 'roll/ann'))} INTO people")
        .error(DENIED);
    assertThat(sandbox.stored("people")).hasSize(2);
    client.call("begin-transaction", "read", List.of("payroll")).error(DENIED);
  }

  @Test
  void whatIsNotHiddenWorksAsBefore() {
    McpClient client = rules.start("developer", "databases: {DB: {hidden_collections: ['*roll']}}");

    assertThat(each(client.call("list-collections").data().path("collections"), "name"))
        .containsExactly("knows", "paid", "people");
    assertThat(client.resource("arangodb://schema")).doesNotContain("payroll", "_graphs");
    assertThat(rows(client, "FOR v IN OUTBOUND 'people/ann' GRAPH 'open' RETURN v.name"))
        .isEqualTo(json("['Bob']"));
    assertThat(
            rows(
                client,
                "RETURN [DOCUMENT(CONCAT('people/', 'bob')).name, COLLECTION_COUNT('people')]"))
        .isEqualTo(json("[['Bob', 2]]"));
    assertThat(
            rows(
                client,
                "FOR d IN open_view SEARCH d.name == 'Ann' OPTIONS {waitForSync: true} RETURN d._key"))
        .isEqualTo(json("['ann']"));
    client.confirmed(EXECUTE, "aql_query", "FOR e IN knows INSERT {} INTO people").data();
    assertThat(sandbox.stored("people")).hasSize(4);

    JsonNode page = client.call(READ, "aql_query", "FOR i IN 1..70 RETURN i", "limit", 40).data();
    assertThat(client.call(READ, "cursor", page.path("cursor")).data().path("results")).hasSize(30);
  }

  @Test
  void withoutRulesAReadCannotComputeASystemCollectionsName() {
    McpClient client = sandbox.start("readonly");

    for (String query :
        List.of(
            "RETURN DOCUMENT(CONCAT('_', 'graphs'), 'open')",
            "FOR v IN 0..0 OUTBOUND CONCAT('_', 'graphs/open') knows RETURN v")) {
      assertThat(client.call(READ, "aql_query", query).error("aql_policy_denied"))
          .contains("system collection");
    }
    assertThat(rows(client, "RETURN DOCUMENT(CONCAT('pay', 'roll'), 'ann').name").toString())
        .contains(SECRET);
  }

  @Test
  void eachKindOfWriteNeedsItsOwnRights() {
    Map<String, List<String>> needs =
        Map.of(
            "INSERT {} INTO people", List.of("insert"),
            "INSERT {_key: 'ann'} INTO people OPTIONS {overwriteMode: 'ignore'}", List.of("insert"),
            "INSERT {_key: 'ann'} INTO people OPTIONS {overwriteMode: 'replace'}",
                List.of("insert", "update"),
            "UPSERT {_key: 'ann'} INSERT {} UPDATE {} IN people", List.of("insert", "update"),
            "UPDATE 'ann' WITH {a: 1} IN people", List.of("update"),
            "REPLACE 'ann' WITH {a: 1} IN people", List.of("update"),
            "FOR p IN people FILTER p.gone REMOVE p IN people", List.of("delete"));
    McpClient client = rules.start("developer", "version: 1");

    for (List<String> allowed :
        List.of(
            List.of("insert"), List.of("update"), List.of("delete"), List.of("insert", "update"))) {
      rules.change(
          "actors: {local-stdio: {databases: {DB: {allow: [read, %s]}}}}"
              .formatted(String.join(", ", allowed)));
      needs.forEach(
          (query, needed) ->
              assertThat(client.confirmed(EXECUTE, "aql_query", query).code())
                  .as("%s with %s", query, allowed)
                  .isEqualTo(allowed.containsAll(needed) ? "" : DENIED));
      ToolReply upsert =
          client.call(
              "upsert-document",
              "collection_name",
              "people",
              "search_fields",
              json("{_key: 'ann'}"),
              "document_data",
              json("{a: 2}"));
      assertThat(upsert.code()).isEqualTo(allowed.size() == 2 ? "" : DENIED);
    }
    client
        .confirmed(EXECUTE, "aql_query", "INSERT {_key: 'g'} INTO _graphs")
        .error("aql_policy_denied");
  }

  @Test
  void rulesOnlyNarrow() {
    McpClient client =
        rules.start(
            "developer",
            "{allow: [read], actors: {local-stdio: {profile: admin, allow: [read, insert]}}}");
    assertThat(client.toolNames()).contains(READ).doesNotContain(EXECUTE);

    rules.change("actors: {local-*: {profile: readonly}, other: {enabled: false}}");
    assertThat(client.toolNames()).contains(READ).doesNotContain(EXECUTE, "list-transactions");
    assertThat(client.call(EXECUTE, "aql_query", "RETURN 1").isUnavailable()).isTrue();

    rules.change("databases: {DB: {allow: [insert]}}");
    client.call("list-collections").error(DENIED);
    client.call(EXECUTE, "aql_query", "FOR p IN people RETURN p").error(DENIED);
  }

  @Test
  void actorsAndDatabasesCanBeShutOut() {
    McpClient client = rules.start("developer", "allowed_actors: [someone-else]");
    assertThat(client.toolNames()).isEmpty();
    assertThat(client.call("list-collections").error(DENIED)).contains("you have no access");

    rules.change("enabled: false");
    assertThat(client.call("list-collections").error(DENIED)).contains("switched off");

    for (String hiding :
        List.of("hidden_databases: ['test_*']", "databases: {DB: {allowed_actors: [bob]}}")) {
      rules.change(hiding);
      client.call("list-collections").error("database_access_denied");
      client.call(READ, "aql_query", "RETURN 1").error("database_access_denied");
      client.call("list-collections", "database_name", "_system").data();
    }
  }

  @Test
  void theStateDatabaseIsRefusedWithoutAnyRules() {
    StateDatabase state = StateDatabase.create(sandbox);

    sandbox
        .start("admin", state.settings())
        .call("list-collections", "database_name", state.name())
        .error("database_access_denied");
  }

  @Test
  void anInvalidEditLeavesTheOldRules() {
    McpClient client = rules.start("readonly", HIDE_PAYROLL);

    for (String invalid : List.of("hiden_collections: [people]", "", "allow: [read")) {
      rules.change(invalid);
      client.call(READ, "aql_query", "FOR p IN payroll RETURN p").error(DENIED);
      assertThat(rows(client, "FOR p IN people RETURN p")).hasSize(2);
    }
    rules.change("version: 1");
    assertThat(rows(client, "FOR p IN payroll RETURN p")).hasSize(1);
  }

  @Test
  void newRulesEndTheTransactionsThatTheyForbidAndNoOthers() {
    McpClient client = rules.start("developer", "version: 1");
    String deleting = begin(client, "write", List.of("people"));
    String inserting = begin(client, "write", List.of("people"));
    client.call(EXECUTE, "aql_query", "REMOVE 'ann' IN people", "transaction_id", deleting).data();
    client
        .call(EXECUTE, "aql_query", "INSERT {_key: 'cy'} IN people", "transaction_id", inserting)
        .data();

    rules.change("allow: [read, insert]");
    Await.until(
        "ArangoDB has only one transaction left",
        Duration.ofSeconds(20),
        () -> {
          sandbox.sidecar().keepUp();
          return sandbox.db().get("/_api/transaction").ok().path("transactions").size() == 1;
        });
    rules.change("version: 1");

    assertThat(client.confirmed("commit-transaction", "transaction_id", deleting).error("1654"))
        .contains("access rules");
    client.confirmed("commit-transaction", "transaction_id", inserting).data();
    assertThat(each(sandbox.stored("people"), "_key")).containsExactly("ann", "bob", "cy");
  }

  @Test
  void hidingACollectionEndsWhatBeganBefore() {
    McpClient client = rules.start("developer", "version: 1");
    String transaction = begin(client, "read", List.of("people"));
    JsonNode page =
        client
            .call(
                READ,
                Json.object("aql_query", "FOR i IN 1..99 FOR p IN payroll RETURN p", "limit", 1))
            .data();

    rules.change(HIDE_PAYROLL);

    sandbox
        .backend()
        .simulator()
        .ifPresent(
            simulator ->
                Await.until(
                    "the cursor is closed",
                    Duration.ofSeconds(20),
                    () -> simulator.openCursors() == 0));
    client.call(READ, "cursor", page.path("cursor")).error(DENIED);
    client.call(READ, "aql_query", "RETURN 1", "transaction_id", transaction).error("1654");
  }

  @Test
  void aCollectionThatIsHiddenInAnotherLetterCaseIsNotOpen() {
    McpClient client = rules.start("developer", "hidden_collections: [Payroll]");

    client.call(READ, "aql_query", "FOR p IN payroll RETURN p").error(DENIED);
    assertThat(client.call("list-collections").text()).doesNotContain("payroll");
  }
}
