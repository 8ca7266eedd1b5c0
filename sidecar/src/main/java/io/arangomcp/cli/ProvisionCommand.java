package io.arangomcp.cli;

import io.arangomcp.arango.ArangoClient;
import io.arangomcp.arango.ArangoDeployment;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.Login;
import io.arangomcp.config.ProvisionSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.config.StateSettings;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.Profile;
import io.arangomcp.gate.tool.Exposure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Makes a server fit the sidecar's settings: its databases, its user and that user's grants. */
@Command(
    name = "provision",
    description =
        "Create the databases and users that the settings name, with no more rights than the profile needs."
            + " Needs ARANGO_ADMIN_PASSWORD, and can be repeated.")
final class ProvisionCommand implements Runnable {
  private static final String SYSTEM = "_system";
  private static final Duration RETRY_EVERY = Duration.ofSeconds(2);

  @Option(
      names = "--also-database",
      paramLabel = "NAME",
      description = "Another database for the sidecar, with the same rights. Repeat it for more.")
  private List<String> otherDatabases = new ArrayList<>();

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description =
          "How long to wait for ArangoDB to start and accept the administrator; 0 if omitted.")
  private int waitSeconds;

  private final Environment environment;
  private final Supplier<Settings> source;

  ProvisionCommand(Environment environment, Supplier<Settings> source) {
    this.environment = environment;
    this.source = source;
  }

  @Override
  public void run() {
    Settings settings = source.get();
    Login.Password administrator = ProvisionSettings.administrator(settings);
    Map<Login.Password, Map<String, String>> users = plan(settings, administrator);
    try (ArangoDeployment deployment = new ArangoDeployment(settings)) {
      ArangoClient client = deployment.as(administrator);
      awaitLogin(client);
      ProvisionedUsers accounts = new ProvisionedUsers(client, environment.out());
      users.keySet().forEach(accounts::requireOursOrAbsent);
      users.forEach(accounts::ensure);
    }
  }

  /** Each user's access level, by database. */
  private Map<Login.Password, Map<String, String>> plan(
      Settings settings, Login.Password administrator) {
    Login.Password sidecar = ownUser(ConnectionSettings.login(settings), "ARANGO", administrator);
    Map<String, String> grants = sidecarGrants(settings);
    Map<Login.Password, Map<String, String>> users = new LinkedHashMap<>();
    users.put(sidecar, grants);
    Optional<String> state = settings.find(StateSettings.DATABASE);
    if (state.isPresent()) {
      Login.Password keeper =
          ownUser(StateSettings.login(settings).orElse(sidecar), "MCP_STATE", administrator);
      if (keeper.username().equals(sidecar.username()) || grants.containsKey(state.get())) {
        throw new SettingsException(
            "The state needs a database and a user of its own: give MCP_STATE_DB and MCP_STATE_USERNAME names that nothing else has.");
      }
      // Access to _system would otherwise reach into it.
      grants.put(state.get(), "none");
      users.put(keeper, Map.of(state.get(), "rw"));
    }
    return users;
  }

  private Map<String, String> sidecarGrants(Settings settings) {
    Profile profile = Exposure.profileOf(settings);
    String level = profile.allows(Effect.WRITE) ? "rw" : "ro";
    Map<String, String> grants = new LinkedHashMap<>();
    grants.put(settings.get(ConnectionSettings.DATABASE), level);
    otherDatabases.forEach(database -> grants.put(database, level));
    if (grants.containsKey(SYSTEM)
        && profile.allows(Effect.WRITE)
        && !profile.allows(Effect.ADMIN)) {
      throw new SettingsException(
          "Writing to _system would make the sidecar's user an administrator of the whole server, which this profile does not need."
              + " Name another database in ARANGO_DEFAULT_DB_NAME.");
    }
    return grants;
  }

  private static Login.Password ownUser(Login login, String prefix, Login.Password administrator) {
    if (login instanceof Login.Password user
        && !user.password().isEmpty()
        && !user.username().equals("root")
        && !user.username().equals(administrator.username())) {
      return user;
    }
    throw new SettingsException(
        "Set %s_USERNAME and %s_PASSWORD to the user to create, who is neither root nor the administrator."
            .formatted(prefix, prefix));
  }

  /** kube-arangodb sets root's password only after the server is up, so a refusal may pass too. */
  private void awaitLogin(ArangoClient client) {
    Deadline patience = Deadline.in(Duration.ofSeconds(waitSeconds));
    String reported = "";
    while (true) {
      try {
        Deadline attempt = Deadline.in(Duration.ofSeconds(20));
        client.json(SYSTEM, Request.get("_api", "database", "current"), attempt);
        return;
      } catch (Failure e) {
        if (patience.isOver() || e.code() == FailureCode.DATABASE_TLS_FAILED) {
          throw e.adding("Nothing was changed.");
        }
        if (!e.getMessage().equals(reported)) {
          reported = e.getMessage();
          environment.err().println("Waiting: " + reported);
        }
      }
      Deadline.in(RETRY_EVERY.multipliedBy(10)).pause(RETRY_EVERY);
    }
  }
}
