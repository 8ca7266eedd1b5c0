package io.arangomcp.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.Map;

/** A profile that writes: preview, cap, approve, and take back. */
final class SafeWriting {
  private static final Map<String, Integer> MINOR = Map.of("severity", 3);

  private SafeWriting() {}

  static void show(Launcher product) {
    Launcher writing =
        product.with("MCP_PROFILE", "developer").with("MCP_CONFIRMATION_MODE", "client");
    try (Guide guide = new Guide(writing, client -> client.elicitation(SafeWriting::approve))) {
      guide.step("With a profile that writes, a write can be seen first. Nothing changes.");
      JsonNode preview =
          guide.call(
              "update-document",
              "collection_name",
              "services",
              "document_data",
              Map.of("_key", "web", "name", "Storefront"),
              "dry_run",
              true);
      JsonNode change = preview.at("/data/sample/0");
      guide.say(change.at("/before/name") + " would become " + change.at("/after/name"));

      guide.step("A write that would change more than expected changes nothing.");
      guide.refused(
          "update-documents-bulk",
          "collection_name",
          "services",
          "filters",
          Map.of("tier", 1),
          "update_data",
          Map.of("tier", 2),
          "max_changes",
          1);

      guide.step("A delete asks the person, and shows what it would remove.");
      count(guide);
      JsonNode deleted =
          guide.call("delete-documents-bulk", "collection_name", "incidents", "filters", MINOR);
      count(guide);

      guide.step("And it can be taken back.");
      guide.say(
          guide
              .call("undo-change", "change_id", deleted.at("/meta/change_id").asText())
              .path("data"));
      count(guide);
    }
  }

  private static McpSchema.ElicitResult approve(McpSchema.ElicitRequest question) {
    question.message().lines().forEach(line -> System.out.println("   | " + line));
    System.out.println("   The tour answers yes.");
    return new McpSchema.ElicitResult(
        McpSchema.ElicitResult.Action.ACCEPT, Map.of("approve", true));
  }

  private static void count(Guide guide) {
    guide.say(
        guide.call("read-aql-query", "aql_query", "RETURN LENGTH(incidents)").at("/data/results/0")
            + " incidents");
  }
}
