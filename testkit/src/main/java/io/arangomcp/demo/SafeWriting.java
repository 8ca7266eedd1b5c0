package io.arangomcp.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.Map;

/** A profile that writes: preview, cap and approve a fix, and take it back after a restart. */
final class SafeWriting {
  private static final String EXECUTE = "execute-aql-query";
  private static final String FIX =
      "FOR i IN incidents FILTER i.severity == 2 UPDATE i WITH {severity: 3} IN incidents";

  private SafeWriting() {}

  static void show(Launcher product) {
    Launcher writing = product.with("MCP_PROFILE", "developer");
    JsonNode original;
    String changeId;
    try (Guide guide = new Guide(writing, client -> client.elicitation(SafeWriting::approve))) {
      guide.step("With a profile that writes, a fix in AQL can be seen first. Nothing changes.");
      original = severities(guide);
      guide
          .call(EXECUTE, "aql_query", FIX, "dry_run", true)
          .required("data")
          .required("by_field")
          .forEach(sentence -> guide.say(sentence.asText()));

      guide.step("A write that would change more than expected changes nothing.");
      guide.refused(EXECUTE, "aql_query", FIX, "dry_run", true, "max_changes", 1);

      guide.step("The real run asks the person, and shows what it would change.");
      changeId = guide.call(EXECUTE, "aql_query", FIX).requiredAt("/meta/change_id").asText();
      if (severities(guide).equals(original)) {
        throw new IllegalStateException("The fix changed nothing.");
      }
    }
    try (Guide guide = new Guide(writing)) {
      guide.step("The server was stopped and started again. The fix can still be taken back.");
      guide.say(guide.call("undo-change", "change_id", changeId).path("data"));
      if (!severities(guide).equals(original)) {
        throw new IllegalStateException("The undo did not restore the incidents.");
      }
    }
  }

  private static McpSchema.ElicitResult approve(McpSchema.ElicitRequest question) {
    question.message().lines().forEach(line -> System.out.println("   | " + line));
    System.out.println("   The tour answers yes.");
    return new McpSchema.ElicitResult(
        McpSchema.ElicitResult.Action.ACCEPT, Map.of("approve", true));
  }

  private static JsonNode severities(Guide guide) {
    JsonNode counts =
        guide
            .call(
                "read-aql-query",
                "aql_query",
                "FOR i IN incidents COLLECT severity = i.severity WITH COUNT INTO count RETURN {severity, count}")
            .at("/data/results");
    guide.say(counts);
    return counts;
  }
}
