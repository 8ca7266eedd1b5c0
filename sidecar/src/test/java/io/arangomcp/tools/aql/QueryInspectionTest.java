package io.arangomcp.tools.aql;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class QueryInspectionTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void explainsWithoutRunning() {
    sandbox.collection("people", "{_key: 'ann'}");
    McpClient client = sandbox.start("readonly");
    ObjectNode arguments =
        Json.object(
            "aql_query", "FOR p IN @@c REMOVE p IN @@c", "bind_vars", json("{'@c': 'people'}"));

    JsonNode plan = client.call("explain-aql-query", arguments).data().path("plan");
    JsonNode plans =
        client
            .call("explain-aql-query", arguments.put("all_plans", true).put("max_plans", 2))
            .data()
            .path("plan");

    assertThat(each(plan.path("nodes"), "type")).contains("RemoveNode");
    assertThat(plan.at("/stats/plansCreated").asInt()).isPositive();
    assertThat(plans.valueStream())
        .isNotEmpty()
        .allMatch(one -> one.has("nodes") && one.has("stats"));
    assertThat(sandbox.stored("people")).hasSize(1);
  }

  @Test
  void explainPassesOnWarningsAndErrors() {
    McpClient client = sandbox.start("readonly");

    assertThat(
            client
                .call("explain-aql-query", "aql_query", "RETURN 1 / 0")
                .data()
                .at("/warnings/0/code")
                .asInt())
        .isEqualTo(1562);
    client.call("explain-aql-query", "aql_query", "FOR p IN nobody RETURN p").error("1203");
    client.call("explain-aql-query", "aql_query", "RETURN @missing").error("1551");
    assertThat(
            client
                .call("explain-aql-query", "aql_query", "RETURN 1", "max_plans", 0)
                .error("tool_execution_error"))
        .contains("max_plans");
  }

  @Test
  void validatesWithoutNeedingCollectionsOrValues() {
    JsonNode data =
        sandbox
            .start("readonly")
            .call("validate-aql-query", "aql_query", "FOR p IN people FILTER p.age > @age RETURN p")
            .data();

    assertThat(data.path("valid").asBoolean()).isTrue();
    assertThat(data.at("/parse_result/collections")).isEqualTo(json("['people']"));
    assertThat(data.at("/parse_result/bind_vars")).isEqualTo(json("['age']"));
    assertThat(data.at("/parse_result/ast/0/type").asText()).isEqualTo("root");
  }

  @Test
  void onlyAFaultOfTheQueryMakesItInvalid() {
    McpClient client = sandbox.start("readonly");

    ToolReply broken = client.call("validate-aql-query", "aql_query", "RETURN\n1 +* 2");
    ToolReply elsewhere =
        client.call("validate-aql-query", "aql_query", "RETURN 1", "database_name", "nowhere");

    assertThat(broken.error("1501")).contains("position 2:");
    assertThat(broken.details().path("valid")).isEqualTo(json("false"));
    assertThat(broken.details().path("query").asText()).isEqualTo("RETURN\n1 +* 2");
    elsewhere.error("1228");
    assertThat(elsewhere.details().has("valid")).isFalse();
  }
}
