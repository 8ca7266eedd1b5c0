package io.arangomcp.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.CommandResult;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.TestJson;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private final Map<String, String> variables =
      new HashMap<>(Map.of("ARANGODB_MCP_LAUNCHER", "./my tools/arangodb-mcp"));

  private CommandResult init(String arguments) {
    return sandbox.run(variables, ("init " + arguments).split(" ", -1));
  }

  private JsonNode server(String arguments) {
    return Json.parse(init(arguments).ok()).findValue("arangodb");
  }

  @Test
  void printedSettingsServeWithNothingElseInTheEnvironment() throws IOException {
    String user = sandbox.user("reader", "ro");
    sandbox.collection("things");
    Files.writeString(sandbox.directory().resolve("password"), user + "\r\n");

    JsonNode server =
        server(
            "cursor --url %s --database %s --username %s --password-file password"
                .formatted(sandbox.backend().url(), sandbox.name(), user));

    assertThat(server.path("command").asText())
        .isEqualTo(sandbox.directory() + "/my tools/arangodb-mcp");
    Map<String, String> printed = new HashMap<>();
    server.path("env").forEachEntry((name, value) -> printed.put(name, value.asText()));
    assertThat(printed)
        .containsEntry("ARANGO_PASSWORD_FILE", sandbox.directory() + "/password")
        .doesNotContainKeys("ARANGO_PASSWORD", "MCP_CONFIRMATION_MODE");
    assertThat(
            sandbox
                .clientOf(sandbox.startProcess(printed, List.of()))
                .call("list-collections")
                .data()
                .toString())
        .contains("things");
  }

  @Test
  void sharedDotEnvGivesUpOnlyTheSidecarsOwnLogin() throws IOException {
    Files.writeString(
        sandbox.directory().resolve(".env"),
        """
        ARANGO_ROOT_PASSWORD=planted-1
        ARANGO_ADMIN_PASSWORD=planted-2
        MCP_AUTH_TOKEN=planted-3
        MCP_CONFIRMATION_SECRET=planted-4
        MCP_TRANSPORT=streamable-http
        ARANGO_USERNAME=mcp
        ARANGO_PASSWORD=own
        MCP_DENIED_TOOLS=list-collections
        """);

    CommandResult result = init("claude-desktop --profile developer");

    assertThat(result.ok()).doesNotContain("planted");
    assertThat(result.err()).contains("hold a secret", "claude_desktop_config.json");
    assertThat(Json.parse(result.out()).at("/mcpServers/arangodb/env"))
        .isEqualTo(
            Json.object(
                "ARANGO_HOSTS", "http://localhost:8529",
                "ARANGO_DEFAULT_DB_NAME", "_system",
                "ARANGO_ENV_FILE", "/dev/null",
                "ARANGO_USERNAME", "mcp",
                "ARANGO_PASSWORD", "own",
                "JAVA_HOME", System.getProperty("java.home"),
                "MCP_CONFIRMATION_MODE", "client",
                "MCP_DENIED_TOOLS", "list-collections",
                "MCP_PROFILE", "developer",
                "MCP_TRANSPORT", "stdio"));
  }

  @Test
  void aNamedConnectionIsPrintedWholeWhateverIsExported() throws IOException {
    Files.writeString(
        sandbox.directory().resolve("c.json"),
        """
        {"profiles": {"staging": {"url": "http://staging:8529", "database": "shop", "auth": {"username": "u", "password": "p"}}}}
        """);
    variables.putAll(
        Map.of("ARANGO_URL", "http://live", "ARANGO_DB", "live", "ARANGO_ROOT_PASSWORD", "live"));

    assertThat(
            server("cursor --connection staging --connections-file c.json").path("env").toString())
        .contains("http://staging:8529", "\"shop\"", "\"u\"", "\"p\"")
        .doesNotContain("live");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          claude-code    | {mcpServers: {arangodb: {type: 'http', url: 'https://db.example/mcp', headers: {Authorization: 'Bearer t'}}}}
          vscode         | {servers: {arangodb: {type: 'http', url: 'https://db.example/mcp', headers: {Authorization: 'Bearer t'}}}}
          cursor         | {mcpServers: {arangodb: {url: 'https://db.example/mcp', headers: {Authorization: 'Bearer t'}}}}
          antigravity    | {mcpServers: {arangodb: {serverUrl: 'https://db.example/mcp', headers: {Authorization: 'Bearer t'}}}}
          claude-desktop | {mcpServers: {arangodb: {command: 'npx', args: ['-y', 'mcp-remote', 'https://db.example/mcp', '--header', 'Authorization:${AUTHORIZATION}'], env: {AUTHORIZATION: 'Bearer t'}}}}
          """)
  void remoteSettingsHaveEachClientsShape(String client, String expected) {
    variables.put("MCP_AUTH_TOKEN", "t");

    assertThat(Json.parse(init(client + " --remote https://db.example").ok()))
        .isEqualTo(TestJson.json(expected));
  }

  @Test
  void theImagePrintsDockerRunWithTheHostReachableAndNoSecretInTheArguments() {
    variables.putAll(Map.of("ARANGODB_MCP_IMAGE", "arangodb-mcp:1", "ARANGO_PASSWORD", "hidden"));

    JsonNode server = server("vscode --url http://127.0.0.1:8529,http://localhost.example:8529");

    assertThat(server.path("command").asText()).isEqualTo("docker");
    assertThat(Json.strings(server.path("args")))
        .startsWith("run", "-i", "--rm")
        .containsSequence("-e", "ARANGO_PASSWORD")
        .containsSequence("-v", "arangodb-mcp-state:/var/lib/arangodb-mcp")
        .endsWith("arangodb-mcp:1")
        .noneMatch(argument -> argument.contains("hidden"));
    assertThat(server.at("/env/ARANGO_HOSTS").asText())
        .isEqualTo("http://host.docker.internal:8529,http://localhost.example:8529");
  }

  @ParameterizedTest
  @CsvSource({
    "vs-code, Did you mean vscode?",
    "cursor --profile writer, MCP_PROFILE has the unknown name",
    "cursor --remote db.example, --remote must be a URL",
    "cursor --remote https://db.example --profile admin, has its own database and profile",
    "cursor --username ${USER}, which clients take for a variable"
  })
  void mistakesAreNamedAndNothingIsPrinted(String arguments, String message) {
    CommandResult result = init(arguments);

    assertThat(result.status()).isNotZero();
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(message);
  }
}
