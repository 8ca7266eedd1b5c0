package io.arangomcp.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Product;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.PortableSettings;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.config.StateSettings;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.Profile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a client's settings on stdout, and advice on stderr. It contacts and changes nothing. */
@Command(
    name = "init",
    description =
        "Print the settings that connect an MCP client, with the flags and variables now in force.")
final class InitCommand implements Runnable {
  private static final String USUAL_URL = "http://localhost:8529";
  private static final String DOCKER_HOST = "host.docker.internal";

  @Parameters(
      paramLabel = "CLIENT",
      description = "claude-code, claude-desktop, cursor, vscode or antigravity.")
  private String clientName = "";

  @Option(
      names = "--remote",
      paramLabel = "URL",
      description = "Connect to a running sidecar, with MCP_AUTH_TOKEN if it is set.")
  private @Nullable String remote;

  @Option(
      names = "--docker",
      paramLabel = "IMAGE",
      description =
          "Start this image with docker run -i, as Windows needs. Inside the image, that is the default.")
  private @Nullable String image;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The server's name in the client; arangodb if omitted.")
  private String name = "arangodb";

  private final Environment environment;
  private final Supplier<Map<String, String>> flags;

  InitCommand(Environment environment, Supplier<Map<String, String>> flags) {
    this.environment = environment;
    this.flags = flags;
  }

  @Override
  public void run() {
    ClientApp client = client();
    ObjectNode server = remote == null ? local(client) : remote(client, remote);
    environment.out().println(client.settings(name, server).toPrettyString());
    advise("Put this in " + client.file + ", and restart the client.");
  }

  private void advise(String advice) {
    environment.err().println(advice);
  }

  private ClientApp client() {
    List<String> names = Arrays.stream(ClientApp.values()).map(ClientApp::typedName).toList();
    if (!names.contains(clientName)) {
      String choices =
          Texts.suggestion(clientName, names) + " Choose from " + String.join(", ", names);
      throw SettingsException.ofUsage(
          "There is no client %s.%s.".formatted(Json.quote(clientName), choices));
    }
    return ClientApp.valueOf(clientName.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  private ObjectNode remote(ClientApp client, String url) {
    if (image != null
        || !Set.of(ConnectionSettings.ENV_FILE.name()).containsAll(flags.get().keySet())) {
      throw SettingsException.ofUsage(
          "--remote goes with no flag but --name and --env-file: the running sidecar has its own database and profile.");
    }
    Optional<String> token = environment.settings(flags.get()).find(ServerSettings.AUTH_TOKEN);
    advise(
        token.isPresent()
            ? "These settings hold the bearer token: keep the file out of version control."
            : "MCP_AUTH_TOKEN is not set, so no token is sent. That suits OIDC, where the client signs you in.");
    return client.remote(FlagValues.remoteUrl(url), token);
  }

  private ObjectNode local(ClientApp client) {
    Settings settings = stdioSettings();
    PortableSettings portable = PortableSettings.of(settings);
    Map<String, String> variables = portable.variables();
    Profile profile;
    // Whatever would stop the server is better heard now than in a client's log.
    try (Sidecar sidecar = new Sidecar(settings, environment)) {
      profile = sidecar.profile();
    }
    // Spelled out, so that the environment that the client passes on cannot change them.
    variables.putIfAbsent(ConnectionSettings.HOSTS.name(), USUAL_URL);
    variables.put(ServerSettings.TRANSPORT.name(), "stdio");
    variables.put(PolicySettings.PROFILE.name(), Texts.lowerCase(profile));
    variables.put(ConnectionSettings.DATABASE.name(), settings.get(ConnectionSettings.DATABASE));
    if (profile.allows(Effect.WRITE)) {
      variables.putIfAbsent(PolicySettings.CONFIRMATION_MODE.name(), "client");
    }
    review(portable);
    String chosen = image != null ? image : environment.variables().get("ARANGODB_MCP_IMAGE");
    return chosen != null
        ? inDocker(client, chosen, variables, portable.paths())
        : launched(client, variables);
  }

  private Settings stdioSettings() {
    Settings settings = environment.settings(flags.get()).with(ServerSettings.TRANSPORT, "stdio");
    return settings.find(ConnectionSettings.HOSTS).isPresent()
        ? settings
        : settings.with(ConnectionSettings.HOSTS, USUAL_URL);
  }

  private void review(PortableSettings portable) {
    for (Map.Entry<String, String> variable : portable.values().entrySet()) {
      if (variable.getValue().contains("${")) {
        throw SettingsException.ofUsage(
            "%s holds ${, which clients take for a variable. Put a secret in a file, and name that in %s_FILE."
                .formatted(variable.getKey(), variable.getKey()));
      }
    }
    if (portable.holdsSecret()) {
      advise(
          "These settings hold a secret: keep the file out of version control, or use --password-file.");
    } else if ("".equals(portable.values().get(ConnectionSettings.PASSWORD.name()))) {
      advise("No password was given. Fill in ARANGO_PASSWORD, or use --password-file.");
    }
  }

  private ObjectNode launched(ClientApp client, Map<String, String> variables) {
    String refusal = "Run init through bin/" + Product.NAME + ", or give --docker.";
    String launcher = environment.launcher().orElseThrow(() -> new SettingsException(refusal));
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    return client.local(launcher, List.of(), variables);
  }

  private ObjectNode inDocker(
      ClientApp client, String chosen, Map<String, String> variables, Map<String, Path> paths) {
    List<String> arguments =
        new ArrayList<>(List.of("run", "-i", "--rm", "--read-only", "--tmpfs", "/tmp"));
    String hosts = ConnectionSettings.HOSTS.name();
    String reachable =
        variables
            .getOrDefault(hosts, "")
            .replaceAll("(?i)//(localhost|127\\.0\\.0\\.1|\\[::1])(?![\\w.-])", "//" + DOCKER_HOST);
    variables.put(hosts, reachable);
    if (reachable.contains(DOCKER_HOST)) {
      arguments.addAll(List.of("--add-host", DOCKER_HOST + ":host-gateway"));
    }
    for (String variable : paths.keySet()) {
      String inside = "/mnt/" + variable;
      arguments.addAll(List.of("-v", paths.get(variable) + ":" + inside));
      variables.put(variable, inside);
    }
    if (!paths.containsKey(StateSettings.FOLDER.name())) {
      // The image's own state folder. A volume with a name outlives --rm, and so does the journal.
      variables.remove(StateSettings.FOLDER.name());
      arguments.addAll(List.of("-v", "arangodb-mcp-state:/var/lib/arangodb-mcp"));
    }
    // By name only, which keeps the values out of the process list.
    variables.keySet().forEach(variable -> arguments.addAll(List.of("-e", variable)));
    arguments.add(chosen);
    return client.local("docker", arguments, variables);
  }
}
