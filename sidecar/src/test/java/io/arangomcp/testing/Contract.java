package io.arangomcp.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The tools of arango-solutions-mcp v3, whose users must be able to keep their calls as they are.
 */
public final class Contract {
  public static final Map<String, JsonNode> TOOLS =
      Json.parse(Texts.resource("/contract/tools.json"))
          .valueStream()
          .collect(Collectors.toUnmodifiableMap(tool -> tool.path("name").asText(), tool -> tool));

  private Contract() {}

  /** {@link McpClient} passes every reply of every test through here. */
  public static ToolReply requireResultKeys(String tool, JsonNode arguments, ToolReply reply) {
    JsonNode data = reply.envelope().path("data");
    // A preview, and a save that the duplicate check stopped, have shapes of their own.
    boolean ownShape =
        arguments.path("dry_run").asBoolean()
            || data.at("/result/consolidation_required").asBoolean();
    if (TOOLS.containsKey(tool) && data.isObject() && !ownShape) {
      assertThat(Json.strings(TOOLS.get(tool).path("data_keys")))
          .filteredOn(key -> data.at("/" + key.replace('.', '/')).isMissingNode())
          .as("The keys that the contract promises and the result of %s lacks", tool)
          .isEmpty();
    }
    return reply;
  }
}
