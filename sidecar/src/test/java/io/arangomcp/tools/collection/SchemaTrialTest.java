package io.arangomcp.tools.collection;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StdioClient;
import io.arangomcp.testing.ToolReply;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A dry run of {@code set-collection-schema} says which stored documents would fail. */
class SchemaTrialTest {
  private static final String SET = "set-collection-schema";
  private static final String NEEDS_AGE =
      "{required: ['age'], additionalProperties: false, properties: {age: {type: 'number'}}}";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @BeforeEach
  void createPeople() {
    sandbox.setDefault("MCP_PREVIEW_SECONDS", "60");
    sandbox.collection("people", "{_key: 'ann', age: 30}", "{_key: 'bob'}", "{_key: 'cy', age: 4}");
  }

  private static ObjectNode setting(String schema) {
    return Json.object("collection_name", "people", "schema", json(schema));
  }

  private boolean hasSchema() {
    return sandbox.db().get("/_api/collection/people/properties").ok().path("schema").has("rule");
  }

  @Test
  void itNamesTheDocumentsAndFieldsAndSetsNothing() {
    JsonNode preview =
        sandbox
            .start("operator")
            .call(SET, setting(NEEDS_AGE).put("level", "none").put("dry_run", true))
            .data();

    assertThat(preview.path("would_break").asText())
        .isEqualTo("1 of the 3 stored documents would fail the schema.");
    assertThat(preview.path("checked_all").asBoolean()).isTrue();
    assertThat(each(preview.path("first_failing"), "key")).containsExactly("bob");
    assertThat(preview.at("/first_failing/0/violations"))
        .containsExactly(
            Json.object(
                "field",
                "age",
                "keyword",
                "required",
                "message",
                "required property 'age' not found"));
    assertThat(hasSchema()).isFalse();
  }

  @Test
  void itCountsAllAndShowsTen() {
    sandbox
        .db()
        .query("FOR i IN 1..1500 INSERT {age: i % 2 == 0 ? i : 'old'} INTO people", Map.of());

    JsonNode preview =
        sandbox.start("operator").call(SET, setting(NEEDS_AGE).put("dry_run", true)).data();

    assertThat(preview.path("documents_checked").asInt()).isEqualTo(1503);
    assertThat(preview.path("documents_failing").asInt()).isEqualTo(751);
    assertThat(preview.path("first_failing")).hasSize(10);
  }

  @Test
  void aDryRunOfARemovalKeepsTheSchema() {
    McpClient client = sandbox.start("operator");
    client.confirmed(SET, setting(NEEDS_AGE)).data();

    JsonNode preview = client.call(SET, setting("{}").put("dry_run", true)).data();

    assertThat(preview.path("would_break").asText()).contains("no schema");
    assertThat(hasSchema()).isTrue();
  }

  @Test
  void aCallerWhoMayNotReadLearnsNothingOfTheDocuments() {
    McpClient client = new RulesFixture(sandbox).start("admin", "allow: [schema]");

    JsonNode preview = client.call(SET, setting(NEEDS_AGE).put("dry_run", true)).data();

    assertThat(preview.path("would_break").asText()).contains("may not read");
    assertThat(preview.toString()).doesNotContain("bob", "failing");
  }

  @Test
  void theSchemaIsSetOnceItsPreviewIsApproved() {
    StdioClient client = sandbox.start("operator", "MCP_CONFIRMATION_MODE", "client");
    client.initialize("2025-06-18", json("{elicitation: {}}"));
    CompletableFuture<ToolReply> reply = client.callLater(SET, setting(NEEDS_AGE));
    JsonNode question = client.nextMessage();
    assertThat(question.at("/params/message").asText()).doesNotContain("no preview");
    assertThat(hasSchema()).isFalse();

    client.approve(question);

    Await.result(reply).data();
    assertThat(hasSchema()).isTrue();
  }
}
