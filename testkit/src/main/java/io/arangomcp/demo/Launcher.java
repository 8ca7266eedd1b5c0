package io.arangomcp.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.modelcontextprotocol.client.transport.ServerParameters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The product's command, with the variables that point it at the demo's database. */
record Launcher(String command, Map<String, String> variables) {
  Launcher with(String name, String value) {
    Map<String, String> more = new HashMap<>(variables);
    more.put(name, value);
    return new Launcher(command, more);
  }

  /** The user's own variables and {@code .env} must not turn the tour on a real database. */
  ProcessBuilder isolated() {
    ProcessBuilder builder =
        new ProcessBuilder().directory(Path.of(command).resolveSibling("").toFile());
    builder.environment().keySet().retainAll(Set.of("PATH", "JAVA_HOME"));
    builder.environment().putAll(variables);
    builder.environment().put("LOG_LEVEL", "WARNING");
    return builder;
  }

  void run(String... arguments) throws IOException, InterruptedException {
    System.out.println("\n$ arangodb-mcp " + String.join(" ", arguments));
    int status =
        isolated()
            .command(Stream.concat(Stream.of(command), Stream.of(arguments)).toList())
            .inheritIO()
            .start()
            .waitFor();
    if (status != 0) {
      throw new IllegalStateException("The command ended with status " + status);
    }
  }

  ServerParameters serving() {
    return ServerParameters.builder(command).build();
  }

  JsonNode clientSettings() {
    return new ObjectMapper()
        .valueToTree(
            Map.of(
                "mcpServers",
                Map.of(
                    "arangodb-demo", Map.of("command", command, "env", new TreeMap<>(variables)))));
  }
}
