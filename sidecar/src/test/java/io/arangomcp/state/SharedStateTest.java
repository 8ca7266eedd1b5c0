package io.arangomcp.state;

import static io.arangomcp.testing.TestJson.each;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StateDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SharedStateTest {
  private static final String EXECUTE = "execute-aql-query";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private StateDatabase state;

  @BeforeEach
  void createState() {
    state = StateDatabase.create(sandbox);
    sandbox.collection("notes");
  }

  private McpClient replica(String... more) {
    return sandbox.startHttp("developer", state.settings(more)).client();
  }

  private static ObjectNode insert(String key) {
    return Json.object(
        "aql_query", "INSERT {_key: @key} INTO notes", "bind_vars", Json.object("key", key));
  }

  private static ObjectNode withToken(McpClient client, ObjectNode arguments) {
    return arguments.deepCopy().put("confirmation_token", client.token(EXECUTE, arguments));
  }

  @Test
  void aConfirmationIsSpentOnceAcrossReplicasAndRestarts() {
    McpClient first = replica();
    ObjectNode spent = withToken(first, insert("a"));
    ObjectNode unspent = withToken(first, insert("b"));
    first.call(EXECUTE, spent).data();
    replica().call(EXECUTE, spent).error("confirmation_replayed");
    sandbox.stopLatest();

    McpClient restarted = replica();
    restarted.call(EXECUTE, spent).error("confirmation_replayed");
    restarted.call(EXECUTE, unspent).data();
    assertThat(each(sandbox.stored("notes"), "_key")).containsExactly("a", "b");
  }

  @Test
  void aTransactionOutlivesTheReplicaThatBeganIt() {
    McpClient other = replica();
    McpClient first = replica();
    String id =
        first
            .call("begin-transaction", "write", List.of("notes"))
            .data()
            .path("transaction_id")
            .asText();
    other.call(EXECUTE, insert("a").put("transaction_id", id)).data();
    first.call(EXECUTE, insert("b").put("transaction_id", id)).data();
    sandbox.stopLatest();

    replica().call(EXECUTE, insert("c").put("transaction_id", id)).data();
    assertThat(sandbox.stored("notes")).isEmpty();
    other.confirmed("commit-transaction", "transaction_id", id).data();
    assertThat(each(sandbox.stored("notes"), "_key")).containsExactly("a", "b", "c");
  }

  @Test
  void aCursorIsReadFromReplicasInTurnAndAfterARestart() {
    McpClient other = replica();
    JsonNode page =
        replica()
            .call("read-aql-query", "aql_query", "FOR i IN 1..100 RETURN i", "limit", 20)
            .data();
    sandbox.stopLatest();
    List<McpClient> replicas = List.of(other, replica());

    List<Integer> rows = new ArrayList<>();
    page.path("results").forEach(row -> rows.add(row.asInt()));
    for (int turn = 0; page.path("has_more").asBoolean(); turn++) {
      JsonNode cursor = page.path("cursor");
      page = replicas.get(turn % 2).call("read-aql-query", "cursor", cursor).data();
      page.path("results").forEach(row -> rows.add(row.asInt()));
      replicas.get(1 - turn % 2).call("read-aql-query", "cursor", cursor).error("1600");
    }
    assertThat(rows).isEqualTo(IntStream.rangeClosed(1, 100).boxed().toList());
  }

  @Test
  void withoutItsStateDatabaseASidecarReadsButConfirmsNothing() {
    McpClient client = replica("MCP_STATE_PASSWORD", "wrong");

    assertThat(client.confirmed(EXECUTE, insert("a")).error("state_unavailable"))
        .doesNotContain(state.name());
    assertThat(sandbox.stored("notes")).isEmpty();
    client.call("list-collections").data();
  }

  @Test
  void aLoginThatMayCreateTheDatabaseDoesSo() {
    sandbox.backend().http().delete("/_api/database/" + state.name()).ok();
    McpClient client = replica("MCP_STATE_USERNAME", null, "MCP_STATE_PASSWORD", null);
    ObjectNode call = withToken(client, insert("a"));

    client.call(EXECUTE, call).data();
    client.call(EXECUTE, call).error("confirmation_replayed");
  }

  @Test
  void settingsThatDoNotGoTogetherStopStartUp() {
    assertThatThrownBy(() -> replica("MCP_STATE_SECRET", null))
        .hasMessageContaining("MCP_STATE_SECRET is not set");
    assertThatThrownBy(() -> replica("MCP_STATE_SECRET", "short"))
        .hasMessageContaining("at least 16 characters");
    assertThatThrownBy(() -> replica("MCP_STATE_DB", sandbox.name()))
        .hasMessageContaining("also the default database");
  }
}
