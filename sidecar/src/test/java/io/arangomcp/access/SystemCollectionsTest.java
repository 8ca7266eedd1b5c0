package io.arangomcp.access;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SystemCollectionsTest {
  private static final String COMPUTED = "RETURN DOCUMENT(CONCAT(@a, @b))";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private final RulesFixture rules = new RulesFixture(sandbox);

  @BeforeEach
  void createData() {
    rules.createData();
    sandbox.edgeCollection("tricks", "{_from: 'people/ann', _to: '_graphs/closed'}");
  }

  private static ObjectNode reading(String id) {
    return Json.object(
        "aql_query",
        COMPUTED,
        "bind_vars",
        Json.object("a", id.substring(0, 3), "b", id.substring(3)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"read-aql-query", "execute-aql-query", "profile-aql-query"})
  void noComputedNameOrEdgeReachesOneInOrOutOfATransaction(String tool) {
    McpClient client = sandbox.start("developer");
    String transaction =
        client
            .call("begin-transaction", "write", List.of("people"))
            .data()
            .path("transaction_id")
            .asText();

    for (String id : Arrays.asList(null, transaction)) {
      client
          .call(tool, reading("_graphs/closed").put("transaction_id", id))
          .error("aql_policy_denied");
      client
          .call(tool, "aql_query", "FOR g IN _graphs RETURN g", "transaction_id", id)
          .error("aql_policy_denied");
      client
          .call(
              tool,
              "aql_query",
              "WITH people FOR v IN OUTBOUND 'people/ann' tricks RETURN v",
              "transaction_id",
              id)
          .error("aql_policy_denied");
      assertThat(
              client
                  .call(tool, reading("people/ann").put("transaction_id", id))
                  .data()
                  .at("/results/0/name")
                  .asText())
          .isEqualTo("Ann");
    }
  }

  @Test
  void noWriteOrScriptCopiesFromOne() {
    McpClient client = sandbox.start("admin", "ENABLE_JS_TRANSACTIONS", "true");
    String copy = "INSERT {loot: DOCUMENT(CONCAT(NOOPT('_gra'), 'phs/closed'))} INTO people";

    List<ToolReply> replies =
        List.of(
            client.confirmed("execute-aql-query", "aql_query", copy),
            client.call("execute-aql-query", "aql_query", copy, "dry_run", true),
            client.confirmed(
                "execute-aql-query",
                "aql_query",
                "RETURN CALL('DOCUMENT', CONCAT('_gra', 'phs/closed'))"),
            client.confirmed(
                "execute-transaction",
                "write",
                List.of("people"),
                "command",
                "function () { return require('@arangodb').db._query(`"
                    + copy
                    + " RETURN NEW`).toArray(); }"));

    assertThat(replies)
        .allSatisfy(reply -> assertThat(reply.error(reply.code())).contains("system collection"));
    assertThat(sandbox.stored("people")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "RETURN DOCUMENT(CONCAT(@name, '/x'))",
        "RETURN document ( /* ) */ CONCAT(@name), 'x')",
        "RETURN DOCUMENT(['people/ann', CONCAT(@name, '/x')])",
        "LET id = CONCAT(@name, '/x') RETURN DOCUMENT(DOCUMENT(id).other)",
        "WITH people FOR v IN 0..1 OUTBOUND CONCAT(NOOPT(@name), '/x') paid_out RETURN v",
        "FOR v IN 0..1 ANY {_id: CONCAT(@name, '/x')} paid_out, INBOUND knows RETURN v",
        "FOR v IN OUTBOUND SHORTEST_PATH 'people/ann' TO CONCAT(@name, '/x') GRAPH 'open' RETURN v"
      })
  void aHiddenCollectionLooksTheSameWhetherOrNotItExists(String query) {
    sandbox.edgeCollection("paid_out");
    McpClient client = rules.start("readonly", "hidden_collections: ['payroll*']");

    ToolReply exists =
        client.call("read-aql-query", "aql_query", query, "bind_vars", json("{name: 'payroll'}"));
    ToolReply absent =
        client.call("read-aql-query", "aql_query", query, "bind_vars", json("{name: 'payroll_2'}"));

    assertThat(absent.error("access_denied")).isEqualTo(exists.error("access_denied"));
  }

  @Test
  void computedNamesOfVisibleCollectionsStillWorkUnderRules() {
    JsonNode rows =
        rules
            .start("readonly", RulesFixture.HIDE_PAYROLL)
            .call(
                "read-aql-query",
                "aql_query",
                "FOR e IN knows FILTER e._key == 'ab' RETURN [DOCUMENT(e._to).name, DOCUMENT([e._from, e._to])[*].name,"
                    + " DOCUMENT(people, 'ann').name, DOCUMENT(CONCAT('peo', 'ple'), 'bob').name, DOCUMENT(e.lacking), DOCUMENT(e._key)]")
            .data()
            .path("results");

    assertThat(rows).isEqualTo(json("[['Bob', ['Ann', 'Bob'], 'Ann', 'Bob', null, null]]"));
  }
}
