package io.arangomcp.telemetry;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.Outcome;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.tool.Client;
import io.arangomcp.gate.tool.Invocation;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.ModernRequests;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StdioClient;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private List<String> summaries() {
    return sandbox.auditEvents().stream()
        .map(
            event ->
                String.join(
                        " ",
                        event.path("action").asText(),
                        event.path("outcome").asText(),
                        event.path("error_code").asText())
                    .strip())
        .toList();
  }

  private Outcome callDirectly(Tool<?> tool) {
    return sandbox
        .sidecar()
        .gate()
        .call(
            sandbox.sidecar().localCaller(), Client.silent(), new Invocation(tool, Json.object()));
  }

  @Test
  void everyAttemptedWriteHasOneEventEvenWhenTheLogIsSilent() {
    sandbox.collection("notes");
    McpClient client =
        sandbox.start("developer", "LOG_LEVEL", "SILENT", "MCP_DENIED_TOOLS", "begin-transaction");

    client.confirmed("execute-aql-query", "aql_query", "INSERT {_key: 'a'} INTO notes").data();
    client.confirmed("execute-aql-query", "aql_query", "INSERT {_key: 'a'} INTO notes");
    client.call("execute-aql-query", "aql_query", "INSERT {} INTO notes");
    client.call("execute-aql-query", "query", "RETURN 1");
    client.call("begin-transaction");
    client.call("list-collections").data();
    client.call("no-such-tool");

    assertThat(summaries())
        .containsExactly(
            "execute-aql-query success",
            "execute-aql-query error 1210",
            "execute-aql-query denied confirmation_required",
            "execute-aql-query error tool_execution_error",
            "begin-transaction denied tool_not_enabled",
            "tools/call error unknown_tool");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'console-approve'}}                | tools/call error unknown_tool
      {'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'create-document','arguments':[]}} | create-document error malformed_call
      {'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':7}}                                | tools/call error malformed_call
      {'jsonrpc':'2.0','id':1,'method':'tools/call','params':3}                                         | tools/call error malformed_call
      {'jsonrpc':'2.0','method':'tools/call','params':{'name':'create-document'}}                       | create-document error malformed_call
      {'id':1,'method':'tools/call','params':{'name':'create-document'}}                                | create-document error malformed_call
      {'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'a','name':'b'}}                   | tools/call error malformed_call
      {'jsonrpc':'2.0','id':1,'method':'tools/ca                                                        | tools/call error malformed_call
      """)
  void aMalformedCallHasOneEventOnEachTransport(String message, String event) {
    String line = message.replace('\'', '"');

    sandbox.startHttp("developer").post(line);
    StdioClient client = sandbox.start("developer");
    client.sendLine(line);
    client.request("nothing/here");
    client.close();

    assertThat(summaries()).containsExactly(event, event);
  }

  @Test
  void aCallThatItsProtocolOrEndpointRefusesHasOneEvent() {
    HttpSidecar http = sandbox.startHttp("developer");
    ObjectNode call =
        ModernRequests.request("tools/call", "name", "create-document", "arguments", 1);
    String[] token = {"Authorization", "Bearer " + HttpSidecar.TOKEN};

    http.post(
        call,
        "MCP-Protocol-Version",
        ModernRequests.VERSION,
        "Mcp-Method",
        "tools/call",
        "Mcp-Name",
        "create-document");
    http.post(call, "MCP-Protocol-Version", ModernRequests.VERSION);
    sandbox.startHttp("developer", "MCP_PROTOCOL_MODE", "legacy").post(call);
    sandbox
        .startHttp("developer", "MCP_TRANSPORT", "sse")
        .send("POST", "/messages/?session_id=ended", Json.text(call), token);
    Await.result(
        sandbox
            .start("developer")
            .exchange(
                ModernRequests.claiming(
                    "2099-01-01", Json.object(), "tools/call", "name", "create-document")));
    assertThat(summaries()).hasSize(5).containsOnly("create-document error malformed_call");

    http.send("POST", "/transactions/any", "[]", token);
    assertThat(summaries()).hasSize(6).endsWith("run-named-transaction error malformed_call");

    sandbox
        .start("developer", "MCP_SURFACE", "compact")
        .call("execute-operation", "operation_id", "none");
    assertThat(summaries()).hasSize(7).last().asString().startsWith("execute-operation error");
  }

  @Test
  void anEventNamesWhoWhatAndWhichRequestAndNoOtherArgument() {
    HttpSidecar sidecar = sandbox.startHttp("developer", "LOG_FORMAT", "json");
    ObjectNode arguments =
        Json.object(
            "transaction_id",
            42,
            "database_name",
            "😀".repeat(300),
            "collection_name",
            "",
            "view_name",
            Json.object("a", 1),
            "other",
            "x");

    HttpResponse<String> response =
        sidecar.post(
            sidecar
                .client()
                .message(
                    "tools/call", Json.object("name", "abort-transaction", "arguments", arguments)),
            "X-Request-ID",
            "r-1");

    ObjectNode event = (ObjectNode) sandbox.auditEvents().getFirst();
    assertThat(event.remove("ts").asText())
        .matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z");
    assertThat(response.headers().firstValue("traceparent").orElseThrow())
        .startsWith("00-" + event.remove("trace_id").asText() + "-");
    assertThat(event)
        .isEqualTo(
            json(
                """
        {level: 'INFO', logger: 'audit.catalog', message: 'catalog_action', request_id: 'r-1', event: 'catalog_action',
         actor: 'legacy-http', action: 'abort-transaction', outcome: 'error', error_code: 'tool_execution_error', correlation_id: 'r-1',
         target: {scope: 'database', category: 'transaction', database_name: '%s', transaction_id: '42'}}
        """
                    .formatted("😀".repeat(256))));
  }

  @Test
  void aDelegatedCallIsAuditedOnceUnderItsRealName() {
    sandbox.start("developer");

    callDirectly(
        Tool.named("shortcut", Tool.NoArguments.class)
            .reads(Category.AQL, Reach.DATABASE)
            .delegates(
                (call, _) ->
                    new Invocation(
                        call.exposure().find("execute-aql-query").orElseThrow(),
                        Json.object("aql_query", "RETURN 1"))));

    assertThat(summaries()).containsExactly("execute-aql-query success");
    assertThat(sandbox.auditEvents().getFirst().path("via").asText()).isEqualTo("shortcut");
  }

  @Test
  void aCallThatRunsOutOfStackIsAudited() {
    sandbox.start("developer");
    Tool<?> doomed =
        Tool.named("doomed", Tool.NoArguments.class)
            .policy(Category.AQL, Effect.WRITE, Risk.LOW, Reach.DATABASE, LimitClass.STANDARD)
            .runs(
                (_, _) -> {
                  throw new StackOverflowError();
                });

    assertThatThrownBy(() -> callDirectly(doomed)).isInstanceOf(StackOverflowError.class);

    assertThat(summaries()).containsExactly("doomed error");
  }

  @Test
  void theFileCanBeRotatedAndAnEventThatItCannotTakeIsNotLost() throws IOException {
    Path file = sandbox.directory().resolve("audit.jsonl");
    McpClient client = sandbox.start("readonly", "MCP_AUDIT_FILE", "audit.jsonl");

    IntStream.range(0, 50)
        .mapToObj(i -> client.callLater("begin-transaction", Json.object("database_name", "d" + i)))
        .toList()
        .forEach(Await::result);
    Path rotated = Files.move(file, file.resolveSibling("audit.1"));
    client.call("abort-transaction");

    assertThat(Files.readAllLines(rotated))
        .extracting(line -> Json.parse(line).at("/target/database_name").asText())
        .hasSize(50)
        .doesNotHaveDuplicates();
    assertThat(Files.readAllLines(file)).singleElement().asString().contains("abort-transaction");
    assertThat(summaries()).isEmpty();

    Files.delete(file);
    Files.createDirectory(file);
    client.call("commit-transaction");
    assertThat(summaries()).containsExactly("commit-transaction denied tool_not_enabled");
  }
}
