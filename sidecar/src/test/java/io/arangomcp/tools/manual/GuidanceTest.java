package io.arangomcp.tools.manual;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Product;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuidanceTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @ParameterizedTest
  @ValueSource(strings = {"aql_ref", "optimization", "cypher2aql"})
  void aManualIsReadWholeOrBySection(String name) {
    McpClient client = sandbox.start("readonly");
    Function<String, String> section =
        title ->
            client
                .call("get-aql-manual", "manual_name", name, "section", title)
                .data()
                .path("manual_content")
                .asText();
    String whole = section.apply(null);
    String title = section.apply("contents").lines().toList().getLast().substring(2);

    assertThat(client.resource("arangodb://manuals/" + name)).isEqualTo(whole);
    assertThat(section.apply(title)).startsWith("## " + title).hasSizeLessThan(whole.length() / 2);
    assertThat(
            client
                .call("get-aql-manual", "manual_name", name, "section", "cookery")
                .error("tool_execution_error"))
        .contains(title);
  }

  @Test
  void theServerDescribesItself() {
    McpClient client = sandbox.start("readonly", "MCP_DENIED_CATEGORIES", "cluster");

    JsonNode profile = Json.parse(client.resource("arangodb://profile"));

    assertThat(each(client.result("resources/list").path("resources"), "uri"))
        .containsExactlyInAnyOrder("arangodb://profile", "arangodb://schema", "arangodb://status");
    assertThat(Json.strings(profile.path("tools")))
        .isSorted()
        .containsExactlyInAnyOrderElementsOf(client.toolNames());
    assertThat(profile.path("denied_categories")).isEqualTo(json("['cluster']"));
    assertThat(Json.parse(client.resource("arangodb://status")))
        .isEqualTo(
            json(
                "{server: 'ArangoDB MCP Server', version: '"
                    + Product.VERSION
                    + "', protocol: '2026-07-28', protocol_bridge_active: true, result_contract: 'v3', profile: 'readonly', database: '"
                    + sandbox.name()
                    + "', database_ready: true}"));
  }

  @Test
  void promptsNameOnlyToolsThatTheCallerHas() {
    McpClient client = sandbox.start("readonly");

    String text =
        client
            .result(
                "prompts/get",
                "name",
                "safe-aql-workflow",
                "arguments",
                Json.object("task", "Count %s orders"))
            .at("/messages/0/content/text")
            .asText();

    assertThat(each(client.result("prompts/list").path("prompts"), "name"))
        .containsExactly("safe-aql-workflow", "safe-graph-workflow", "safe-search-workflow");
    assertThat(text)
        .contains("Count %s orders", "read-aql-query")
        .doesNotContain("execute-aql-query");
    assertThat(
            client
                .request("prompts/get", "name", "safe-aql-workflow")
                .at("/error/message")
                .asText())
        .contains("task is required");
  }

  @Test
  void theDefaultToolListIsSmallAndSaysThatItOnlyReads() {
    JsonNode tools = sandbox.start("readonly").tools();

    assertThat(Json.text(tools).length() / 4).isLessThan(6000);
    assertThat(tools)
        .allSatisfy(
            tool -> {
              assertThat(tool.at("/annotations/readOnlyHint").asBoolean()).isTrue();
              assertThat(tool.at("/outputSchema/required")).hasSize(5);
              assertThat(tool.path("description").asText()).hasSizeGreaterThan(30);
            });
  }
}
