package io.arangomcp.tools.collection;

import static io.arangomcp.testing.TestJson.each;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ListCollectionsTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void listsUserCollectionsWithTheirKind() {
    sandbox.collection("people");
    sandbox.edgeCollection("knows");

    JsonNode data = sandbox.start("readonly").call("list-collections").data();

    assertThat(data.path("database_name").asText()).isEqualTo(sandbox.name());
    assertThat(each(data.path("collections"), "name")).containsExactly("knows", "people");
    assertThat(each(data.path("collections"), "type")).containsExactly("edge", "document");
    assertThat(data.has("message")).isFalse();
  }

  @Test
  void saysSoWhenThereAreNone() {
    assertThat(
            sandbox
                .startHttp("readonly")
                .client()
                .call("list-collections")
                .data()
                .path("message")
                .asText())
        .contains("no collections");
  }

  @Test
  void refusesAnUnknownDatabaseAndAnUnknownArgument() {
    McpClient client = sandbox.start("readonly");

    client.call("list-collections", "database_name", "nowhere").error("1228");
    assertThat(client.call("list-collections", "database", "x").error("tool_execution_error"))
        .contains("Did you mean database_name?");
  }

  @Test
  void theResourceHasSystemCollectionsTooAndGoesWithItsTool() {
    sandbox.collection("people");

    JsonNode summary = Json.parse(sandbox.start("readonly").resource("arangodb://schema"));
    McpClient denied = sandbox.start("readonly", "MCP_DENIED_TOOLS", "list-collections");

    assertThat(each(summary.path("collections"), "name")).contains("people", "_graphs");
    assertThat(denied.call("list-collections").isUnavailable()).isTrue();
    assertThat(
            denied.request("resources/read", "uri", "arangodb://schema").at("/error/code").asInt())
        .isEqualTo(-32002);
  }
}
