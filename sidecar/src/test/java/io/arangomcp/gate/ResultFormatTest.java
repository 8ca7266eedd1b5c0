package io.arangomcp.gate;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.arangomcp.common.Json;
import io.arangomcp.testing.CommandResult;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ResultFormatTest {
  private static final String VALIDATE = "validate-aql-query";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private void setDate(String date) {
    sandbox
        .clock()
        .advance(Duration.between(sandbox.clock().instant(), Instant.parse(date + "T12:00:00Z")));
  }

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
  void theLegacyContractGivesTheBareDataOrTheBareError() {
    setDate("2027-01-31");
    McpClient current = sandbox.start("developer");
    McpClient legacy = sandbox.start("developer", "MCP_RESULT_CONTRACT", "legacy");

    ToolReply failure = legacy.call(VALIDATE, "aql_query", "RETURN");

    assertThat(legacy.call(VALIDATE, "aql_query", "RETURN 1").envelope())
        .isEqualTo(current.call(VALIDATE, "aql_query", "RETURN 1").data());
    assertThat(failure.envelope())
        .isEqualTo(current.call(VALIDATE, "aql_query", "RETURN").details());
    assertThat(failure.envelope().path("error_code")).isEqualTo(json("1501"));
    assertThat(
            legacy
                .call("execute-aql-query", "aql_query", "INSERT {} INTO notes")
                .envelope()
                .path("error_code")
                .asText())
        .isEqualTo("confirmation_required");
    assertThat(legacy.tools().valueStream()).noneMatch(tool -> tool.has("outputSchema"));
    assertThat(legacy.tools().findValues("inputSchema"))
        .isEqualTo(current.tools().findValues("inputSchema"));
  }

  @Test
  void fromItsEndDateTheLegacyContractStopsStartUpButNotARunningServer() {
    setDate("2027-01-31");
    McpClient running = sandbox.start("readonly", "MCP_RESULT_CONTRACT", "legacy");
    setDate("2027-02-01");

    CommandResult refused = sandbox.run(sandbox.variables("MCP_RESULT_CONTRACT", "legacy"));

    assertThat(refused.status()).isOne();
    assertThat(refused.err()).contains("MCP_RESULT_CONTRACT", "2027-02-01");
    assertThat(running.call(VALIDATE, "aql_query", "RETURN 1").envelope().path("valid").asBoolean())
        .isTrue();
  }
}
