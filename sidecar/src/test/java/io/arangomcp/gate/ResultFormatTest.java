package io.arangomcp.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.arangomcp.common.Json;
import io.arangomcp.testing.CommandResult;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ResultFormatTest {
  private static final String VALIDATE = "validate-aql-query";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void theEnvelopeHasItsFiveKeysAndIsSentAsTextToo() {
    McpClient client = sandbox.start("readonly");
    ToolReply success = client.call(VALIDATE, "aql_query", "RETURN 1");
    ToolReply failure = client.call(VALIDATE, "aql_query", "RETURN");

    for (ToolReply reply : List.of(success, failure)) {
      assertThat(reply.envelope().fieldNames())
          .toIterable()
          .containsExactly("contractVersion", "status", "data", "error", "meta");
      assertThat(reply.envelope().path("contractVersion").asText()).isEqualTo("3.0");
      assertThat(reply.meta().path("tool").asText()).isEqualTo(VALIDATE);
      assertThat(Json.parse(reply.text())).isEqualTo(reply.envelope());
    }
    assertThat(success.envelope().path("error").isNull()).isTrue();
    assertThat(failure.envelope().path("data").isNull()).isTrue();
    assertThat(failure.details().path("error").asText()).isEqualTo(failure.error("1501"));
    assertThat(client.tools().valueStream()).allMatch(tool -> tool.has("outputSchema"));
  }

  @Test
  void askingForBareResultsStopsStartUp() {
    CommandResult refused = sandbox.run(sandbox.variables("MCP_RESULT_CONTRACT", "legacy"));

    assertThat(refused.status()).isOne();
    assertThat(refused.err()).contains("MCP_RESULT_CONTRACT", "v3");
  }
}
