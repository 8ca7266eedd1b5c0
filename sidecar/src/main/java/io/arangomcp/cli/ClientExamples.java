package io.arangomcp.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Product;
import io.arangomcp.config.IdentitySettings;
import io.arangomcp.config.PortableSettings;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Setting;
import io.arangomcp.config.Settings;
import io.arangomcp.console.Installation.ClientSettings;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What {@code init} would print for this server, with a placeholder in place of each secret. */
final class ClientExamples {
  private ClientExamples() {}

  static List<ClientSettings> of(Settings settings, Environment environment, URI console) {
    return Arrays.stream(ClientApp.values())
        .map(
            client -> {
              ObjectNode server =
                  switch (settings.get(ServerSettings.TRANSPORT)) {
                    case STDIO -> local(client, settings, environment);
                    case STREAMABLE_HTTP -> remote(client, settings, console.resolve("/mcp"));
                    case SSE -> asSse(remote(client, settings, console.resolve("/sse")));
                  };
              return new ClientSettings(
                  client.title, client.file, client.settings("arangodb", server).toPrettyString());
            })
        .toList();
  }

  private static ObjectNode remote(ClientApp client, Settings settings, URI url) {
    return client.remote(
        settings.find(IdentitySettings.RESOURCE_URL).orElse(url),
        settings.get(IdentitySettings.MODE) == IdentitySettings.AuthMode.DATABASE
            ? Optional.of("<your ArangoDB access token>")
            : settings.find(ServerSettings.AUTH_TOKEN).map(_ -> "<MCP_AUTH_TOKEN>"));
  }

  private static ObjectNode asSse(ObjectNode server) {
    return server.has("type") ? server.put("type", "sse") : server;
  }

  private static ObjectNode local(ClientApp client, Settings settings, Environment environment) {
    PortableSettings portable = PortableSettings.of(settings);
    Map<String, String> variables = new TreeMap<>(portable.values());
    Settings.GROUPS.stream()
        .flatMap(group -> group.settings().stream())
        .filter(Setting::secret)
        .forEach(secret -> variables.replace(secret.name(), "<" + secret.name() + ">"));
    portable.paths().forEach((variable, path) -> variables.put(variable, path.toString()));
    String launcher =
        Optional.ofNullable(environment.variables().get("ARANGODB_MCP_LAUNCHER"))
            .map(path -> environment.directory().resolve(path).normalize().toString())
            .orElse(Product.NAME);
    return client.local(launcher, List.of(), variables);
  }
}
