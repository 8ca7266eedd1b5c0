package io.arangomcp.tools.view;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AnalyzerToolsTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private McpClient client;

  @BeforeEach
  void start() {
    client = sandbox.start("developer", "MCP_TOOLSETS", "search");
  }

  private ToolReply create(String name, String type, Object properties) {
    return client.call(
        "create-analyzer",
        "analyzer_name",
        name,
        "analyzer_type",
        type,
        "properties",
        properties,
        "features",
        List.of("frequency"));
  }

  private JsonNode tokens(String text, String analyzer) {
    return sandbox
        .db()
        .query("RETURN TOKENS(@text, @analyzer)", Map.of("text", text, "analyzer", analyzer))
        .get(0);
  }

  @Test
  void createsListsAndDescribesAnAnalyzer() {
    JsonNode created =
        create("commas", "delimiter", json("{delimiter: ','}")).data().path("analyzer_info");

    assertThat(created.path("features")).isEqualTo(json("['frequency']"));
    assertThat(client.call("list-analyzers").data().path("analyzers")).contains(created);
    assertThat(
            client
                .call("get-analyzer-properties", "analyzer_name", sandbox.name() + "::commas")
                .data()
                .path("analyzer_definition"))
        .isEqualTo(created);
    assertThat(tokens("a,b", "commas")).isEqualTo(json("['a', 'b']"));
  }

  @Test
  void takesPropertiesAsJsonTextAndUnderTheOlderNames() {
    create("pairs", "ngram", "{\"minN\": 2, \"maxN\": 2, \"preserveOriginal\": false}").data();

    assertThat(tokens("abc", "pairs")).isEqualTo(json("['ab', 'bc']"));
  }

  @Test
  void anExistingAnalyzerIsNeverChanged() {
    create("split", "delimiter", json("{delimiter: ','}")).data();

    create("split", "delimiter", json("{delimiter: ','}")).data();
    create("split", "delimiter", json("{delimiter: ';'}")).error("10");
    create("other", "delimiter", "{delimiter: }").error("tool_execution_error");
    client.call("get-analyzer-properties", "analyzer_name", "other").error("1202");

    assertThat(tokens("a,b;c", "split")).isEqualTo(json("['a', 'b;c']"));
  }

  @Test
  void deletingNeedsConfirmationAndSparesAnAnalyzerInUse() {
    sandbox.collection("notes");
    create("commas", "delimiter", json("{delimiter: ','}")).data();
    sandbox
        .db()
        .post(
            "/_api/view",
            json(
                "{name: 'v', type: 'arangosearch', links: {notes: {analyzers: ['commas'], includeAllFields: true}}}"))
        .ok();

    client.call("delete-analyzer", "analyzer_name", "commas").error("confirmation_required");
    client.confirmed("delete-analyzer", "analyzer_name", "commas").error("1200");
    sandbox.db().delete("/_api/view/v").ok();
    client.confirmed("delete-analyzer", "analyzer_name", "commas").data();

    assertThat(sandbox.db().get("/_api/analyzer/commas").status()).isEqualTo(404);
    assertThat(
            client
                .confirmed("delete-analyzer", "analyzer_name", "commas")
                .data()
                .path("status")
                .asText())
        .contains("no analyzer");
  }
}
