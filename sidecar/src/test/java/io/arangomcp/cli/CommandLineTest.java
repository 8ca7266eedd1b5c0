package io.arangomcp.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.arangomcp.testing.CommandResult;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void versionAndHelpNeedNoSettings() {
    assertThat(sandbox.run(Map.of("MCP_PORT", "wrong"), "--version").ok())
        .matches("arangodb-mcp \\d+\\.\\d+\\.\\d+\\R");
    assertThat(sandbox.run(Map.of(), "--help").ok())
        .contains("--connection", "--profile", "confirm");
  }

  @ParameterizedTest
  @CsvSource({
    "ARANGO_HOSTS, , ARANGO_HOSTS is not set",
    "ARANGO_ROOT_PASSWORD, , ARANGO_ROOT_PASSWORD is not set",
    "MCP_PROFILE, develper, Did you mean developer?",
    "MCP_DENIED_TOOLS, list-colections, Did you mean list-collections?",
    "MCP_TOOLSETS, everything, MCP_TOOLSETS"
  })
  void badSettingsStopStartUp(String name, String value, String message) {
    CommandResult result = sandbox.run(sandbox.variables(name, value));

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains(message);
    assertThat(result.out()).isEmpty();
  }

  @Test
  void anImportGoesToTheNamedConnectionAndNotToTheExportedServer() throws IOException {
    sandbox.collection("things");
    Files.writeString(sandbox.directory().resolve("things.jsonl"), "{}\n");
    Files.writeString(sandbox.directory().resolve("own.env"), "MCP_PROFILE=developer\n");
    Files.writeString(
        sandbox.directory().resolve("c.json"),
        """
        {"profiles": {"staging": {"url": "%s", "database": "%s", "auth": {"username": "root", "password": "%s"}}}}
        """
            .formatted(sandbox.backend().url(), sandbox.name(), sandbox.backend().rootPassword()));

    sandbox
        .run(
            Map.of(
                "ARANGO_URL",
                sandbox.backend().url(),
                "ARANGO_DB",
                "live",
                "ARANGO_PASSWORD",
                "live"),
            "import things.jsonl --collection things --connection staging --connections-file c.json --env-file own.env"
                .split(" ", -1))
        .ok();

    assertThat(sandbox.stored("things")).hasSize(1);
  }

  @Test
  void flagsAloneAreEnough() throws IOException {
    Files.writeString(
        sandbox.directory().resolve("password"), sandbox.backend().rootPassword() + "\n");

    McpClient client =
        sandbox.clientOf(
            sandbox.startProcess(
                Map.of(),
                List.of(),
                "--url",
                sandbox.backend().url(),
                "--database",
                sandbox.name(),
                "--password-file",
                "password",
                "--profile",
                "developer"));

    assertThat(client.toolNames()).contains("execute-aql-query");
    assertThat(client.call("list-collections").data().path("database_name").asText())
        .isEqualTo(sandbox.name());
  }
}
