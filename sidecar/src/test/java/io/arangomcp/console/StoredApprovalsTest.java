package io.arangomcp.console;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.ModernRequests;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StateDatabase;
import io.arangomcp.testing.ToolReply;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The records are those that version 0.1.0 stored, byte for byte, with its clock set to 2100. */
class StoredApprovalsTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private HttpSidecar sidecar;

  @BeforeEach
  void upgrade() {
    sandbox
        .clock()
        .advance(
            Duration.between(sandbox.clock().instant(), Instant.parse("2100-01-01T00:00:10Z")));
    StateDatabase state = StateDatabase.create(sandbox);
    state.db().post("/_api/collection", Map.of("name", "records")).ok();
    state
        .db()
        .post(
            "/_api/document/records", Json.parse(Texts.resource("/state/approvals-format-1.json")))
        .ok();
    sidecar =
        sandbox.startHttp(
            "admin",
            state.settings(
                "MCP_CONFIRMATION_MODE", "client",
                "MCP_PROTOCOL_MODE", "auto",
                "MCP_CONSOLE_SECRET", Visitor.SECRET));
  }

  private ToolReply deleteUser(String name) {
    return sidecar.client().call("delete-user", "username", name);
  }

  @Test
  void requestsAndAnswersInTheConsoleOutlastAnUpgrade() {
    sandbox.backend().http().post("/_api/user", Map.of("user", "approved")).ok();

    deleteUser("approved").data();
    Visitor.addressIn(deleteUser("approved"));
    assertThat(deleteUser("denied").error("confirmation_declined")).contains("Still in use");
    ToolReply waiting = deleteUser("waiting");
    assertThat(waiting.error("confirmation_required")).contains("It still awaits approval");
    Visitor.Shown request = Visitor.signedIn(sidecar, "operator").open(Visitor.addressIn(waiting));
    assertThat(request.press("Approve").text())
        .contains("it deletes a user", "Approved by operator");
  }

  @Test
  void aQuestionFromBeforeAnUpgradeOpensOnceButACountAloneApprovesNoQuery() {
    sandbox.collection("people", "{_key: 'a'}", "{_key: 'b'}");

    answerYes().error("confirmation_stale");

    assertThat(sandbox.stored("people")).hasSize(2);
    answerYes().error("confirmation_expired");
  }

  private ToolReply answerYes() {
    ObjectNode request =
        ModernRequests.claiming(
            ModernRequests.VERSION,
            json("{elicitation: {}}"),
            "tools/call",
            "name",
            "execute-aql-query",
            "arguments",
            json("{aql_query: 'FOR p IN people REMOVE p IN people'}"),
            "requestState",
            "vOwrHp97jFIA7EvRY_KV9bh3",
            "inputResponses",
            json("{approval: {action: 'accept', content: {approve: true}}}"));
    return new ToolReply(Await.result(sidecar.client().exchange(request)).path("result"));
  }
}
