package io.arangomcp.tools.memory;

import static io.arangomcp.tools.memory.MemoryFixture.pattern;
import static io.arangomcp.tools.memory.MemoryFixture.with;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.operations.ScriptRuntime;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Runtimes;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.TestEmbeddings;
import io.arangomcp.testing.ToolReply;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A client of the tools that write to the shared memory. */
abstract class MemoryWritesFixture {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  @AutoClose final TestEmbeddings endpoint = MemoryFixture.endpoint();
  final MemoryFixture memory = new MemoryFixture(sandbox);
  McpClient client;

  @BeforeEach
  void start() {
    client = sandbox.start("developer", endpoint.settings());
  }

  void use(ScriptRuntime runtime) {
    Runtimes.use(sandbox, runtime);
    start();
  }

  ToolReply trySave(String problem, String more) {
    return client.call("save-pattern", pattern(problem, more));
  }

  JsonNode save(String problem, String more) {
    return trySave(problem, more).data().path("result");
  }

  String key(String problem, String more) {
    return save(problem, more).path("_key").asText();
  }

  ToolReply alert(String more) {
    return client.call("save-drift-alert", with("{project_id: 'shop', req_id: 'R 1'}", more));
  }
}
