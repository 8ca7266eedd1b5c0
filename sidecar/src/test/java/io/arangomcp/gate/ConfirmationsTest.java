package io.arangomcp.gate;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.ConfirmationTokens;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.CommandResult;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfirmationsTest {
  private static final String TOOL = "execute-aql-query";
  private static final ObjectNode INSERT =
      Json.object("aql_query", "INSERT {note: 'it\\'s $HOME'} INTO notes");

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @BeforeEach
  void createCollection() {
    sandbox.collection("notes");
  }

  private static ToolReply insert(McpClient client, String token) {
    return client.call(TOOL, INSERT.deepCopy().put("confirmation_token", token));
  }

  @Test
  void theCommandInTheRefusalMintsATokenThatWorksOnce() throws Exception {
    McpClient client = sandbox.start("developer");
    ToolReply refused = client.call(TOOL, INSERT);
    String command = refused.details().path("confirm_command").asText();
    assertThat(refused.error("confirmation_required")).contains(command);
    assertThat(refused.meta().at("/policy/confirmation"))
        .isEqualTo(json("{required: true, verified: false, code: 'confirmation_required'}"));
    assertThat(sandbox.stored("notes")).isEmpty();

    // A real shell splits the command, as the operator's would.
    Process shell =
        new ProcessBuilder("sh", "-c", command.replaceFirst("arangodb-mcp", "printf '%s\\\\n'"))
            .start();
    String[] words =
        new String(shell.getInputStream().readAllBytes(), UTF_8).lines().toArray(String[]::new);
    String token =
        sandbox.run(Map.of("MCP_CONFIRMATION_SECRET", McpClient.SECRET), words).ok().strip();

    insert(client, token).data();
    insert(client, token).error("confirmation_replayed");
    assertThat(each(sandbox.stored("notes"), "note")).containsExactly("it's $HOME");
  }

  @Test
  void aTokenIsBoundToActorToolArgumentsAndTime() {
    McpClient client = sandbox.start("developer");

    insert(client, sandbox.startHttp("developer").client().token(TOOL, INSERT))
        .error("confirmation_actor_mismatch");
    insert(client, client.token("delete-document", INSERT)).error("confirmation_action_mismatch");
    insert(client, client.token(TOOL, INSERT.deepCopy().putNull("bind_vars")))
        .error("confirmation_parameters_mismatch");
    insert(
            client,
            new ConfirmationTokens("other")
                .mint("local-stdio", TOOL, INSERT, sandbox.clock().instant(), 60))
        .error("confirmation_invalid");
    insert(client, "yes").error("confirmation_invalid");
    String token = client.token(TOOL, INSERT);
    sandbox.clock().advance(Duration.ofSeconds(121));
    insert(client, token).error("confirmation_expired");

    assertThat(sandbox.stored("notes")).isEmpty();
  }

  @Test
  void aRestartDoesNotReviveASpentToken() {
    McpClient before = sandbox.start("developer");
    String token = before.token(TOOL, INSERT);
    insert(before, token).data();
    sandbox.clock().advance(Duration.ofSeconds(1));

    insert(sandbox.start("developer"), token).error("confirmation_replayed");

    assertThat(sandbox.stored("notes")).hasSize(1);
  }

  @Test
  void oneTokenSentManyTimesAtOnceRunsOnce() {
    McpClient client = sandbox.start("developer");
    ObjectNode arguments = INSERT.deepCopy().put("confirmation_token", client.token(TOOL, INSERT));

    List<CompletableFuture<ToolReply>> replies =
        Stream.generate(() -> client.callLater(TOOL, arguments)).limit(8).toList();

    assertThat(replies.stream().map(Await::result).filter(reply -> !reply.isError())).hasSize(1);
    assertThat(sandbox.stored("notes")).hasSize(1);
  }

  @Test
  void whenNobodyCanConfirmNothingRuns() {
    ToolReply reply =
        sandbox.start("developer", "MCP_CONFIRMATION_SECRET", null).confirmed(TOOL, INSERT);

    assertThat(reply.error("confirmation_not_configured"))
        .contains("MCP_CONFIRMATION_SECRET", "arangodb-mcp confirm --actor local-stdio");
    assertThat(sandbox.stored("notes")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--arguments-json=[]",
        "--arguments-json={",
        "--arguments-json={} --ttl-seconds=301",
        "--ttl-seconds=5"
      })
  void badUsageOfTheCommandExitsWithTwo(String more) {
    CommandResult result =
        sandbox.run(sandbox.variables(), ("confirm --actor a --action b " + more).split(" ", -1));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
  }
}
