package io.arangomcp.access.journal;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.testing.Sandbox;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** That migrations, and the undo of a drop, are held to the profile, the denylist and approval. */
class JournalAtTheGateTest {
  private static final String MIGRATE = "migrate-documents";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{update: '{n: 2}'}; update-documents-bulk",
        "{remove: true}; delete-documents-bulk"
      })
  void aMigrationNeedsTheProfileItsTwinAndAnApproval(String action, String twin) {
    sandbox.collection("c", "{_key: 'a', n: 1}");
    ObjectNode call = ((ObjectNode) json(action)).put("collection_name", "c").put("filter", "true");

    assertThat(sandbox.start("readonly").confirmed(MIGRATE, call).text()).contains("not enabled");
    assertThat(
            sandbox
                .start("admin", "MCP_DENIED_TOOLS", twin)
                .confirmed(MIGRATE, call)
                .error("tool_error"))
        .contains(twin);
    sandbox.start("admin").call(MIGRATE, call).error("confirmation_required");

    assertThat(sandbox.stored("c")).isEqualTo(json("[{_key: 'a', n: 1}]"));
  }

  @Test
  void theUndoOfADropNeedsTheProfileAndItsTwinsFromTheShellToo() {
    sandbox.collection("c", "{_key: 'a'}");
    String drop =
        sandbox
            .start("admin")
            .confirmed("delete-collection", "collection_name", "c")
            .meta()
            .path("change_id")
            .asText();

    for (String twin : List.of("create-collection", "create-index", "create-document")) {
      assertThat(
              sandbox
                  .run(sandbox.variables("MCP_DENIED_TOOLS", twin), "changes", "undo", drop)
                  .err())
          .contains(twin);
    }
    assertThat(
            sandbox
                .run(sandbox.variables("MCP_PROFILE", "readonly"), "changes", "undo", drop)
                .err())
        .contains("do not allow undo-change");

    assertThat(sandbox.db().get("/_api/collection/c").status()).isEqualTo(404);
  }
}
