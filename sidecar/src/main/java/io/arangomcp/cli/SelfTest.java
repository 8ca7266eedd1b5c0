package io.arangomcp.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.cli.doctor.FeatureChecks;
import io.arangomcp.cli.doctor.Report;
import io.arangomcp.cli.doctor.SelfTestCalls;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.FileSettings;
import io.arangomcp.config.Login;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.PortableSettings;
import io.arangomcp.config.ProvisionSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.StateSettings;
import io.arangomcp.gate.Outcome;
import io.arangomcp.gate.policy.Profile;
import io.arangomcp.gate.tool.Client;
import io.arangomcp.operations.foxx.FoxxApi;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * Calls every tool family in a scratch database, through the gate of a sidecar of its own. Only the
 * connection is taken from the operator's settings, so their state and audit file are not touched.
 */
record SelfTest(Report report, Sidecar sidecar, String scratch, AtomicBoolean exists) {
  private static final String TOPIC = "database";

  static void run(Report report, Settings settings, Environment outer) throws IOException {
    Path folder = Files.createTempDirectory("arangodb-mcp-self-test");
    String scratch = "mcp_self_test_" + UUID.randomUUID().toString().substring(0, 8);
    PrintStream noAudit = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    Map<String, String> variables = variables(settings, scratch);
    var environment =
        new Environment(variables, folder, outer.in(), outer.out(), noAudit, outer.clock());
    try (Sidecar sidecar = new Sidecar(environment.settings(Map.of()), environment)) {
      new SelfTest(report, sidecar, scratch, new AtomicBoolean()).inScratchDatabase();
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private static Map<String, String> variables(Settings settings, String scratch) {
    Map<String, String> variables = PortableSettings.of(settings).variables();
    variables.keySet().removeIf(name -> !name.startsWith("ARANGO_"));
    if (settings.find(ProvisionSettings.PASSWORD).isPresent()) {
      Login.Password administrator = ProvisionSettings.administrator(settings);
      variables.keySet().removeIf(name -> name.matches("ARANGO_(TOKEN|PASSWORD).*"));
      variables.put(ConnectionSettings.USERNAME.name(), administrator.username());
      variables.put(ConnectionSettings.PASSWORD.name(), administrator.password());
    }
    variables.put(ConnectionSettings.DATABASE.name(), scratch);
    variables.put(PolicySettings.PROFILE.name(), "admin");
    List<String> toolsets = Profile.TOOLSETS.stream().map(Texts::lowerCase).toList();
    variables.put(PolicySettings.TOOLSETS.name(), String.join(",", toolsets));
    variables.put(PolicySettings.CONFIRMATION_SECRET.name(), Texts.randomId());
    variables.put(FileSettings.ROOT.name(), "files");
    variables.put(StateSettings.FOLDER.name(), "state");
    variables.put("ENABLE_JS_TRANSACTIONS", "true");
    return variables;
  }

  private void inScratchDatabase() {
    JsonNode created = call("create-database", Json.object("database_name", scratch));
    if (created.has("error")) {
      report.fail(
          TOPIC,
          "Creating %s failed: %s".formatted(scratch, created.at("/error/message").asText()),
          "The self-test needs an administrator: set ARANGO_ADMIN_PASSWORD, and ARANGO_ADMIN_USERNAME unless it is root.");
      return;
    }
    exists.set(true);
    report.ok(TOPIC, "create-database " + scratch);
    Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    try {
      new SelfTestCalls(report, sidecar.gate().exposure().all(), this::call, this::provide).run();
    } finally {
      remove();
    }
  }

  private synchronized void remove() {
    if (!exists.getAndSet(false)) {
      return;
    }
    sidecar.abortTransactions("the self-test ended");
    JsonNode reply = call("delete-database", Json.object("database_name", scratch));
    if (reply.has("error")) {
      String remedy = "Delete the database " + scratch + " yourself.";
      report.fail(TOPIC, reply.at("/error/message").asText(), remedy);
    } else {
      report.ok(TOPIC, "delete-database " + scratch);
    }
  }

  private boolean provide(String feature) {
    try {
      if (feature.equals("vectors")) {
        return FeatureChecks.hasVectorIndexes(sidecar.inspect());
      }
      Database database = sidecar.open(scratch, Duration.ofMinutes(2));
      if (new FoxxApi(database).whyUnavailable().isPresent()) {
        return false;
      }
      report.ok("Foxx", sidecar.ownService().deployment().install(database));
      return true;
    } catch (Failure e) {
      report.fail(feature, e.getMessage(), "See the server's log.");
      return false;
    }
  }

  /** Confirms what the gate wants confirmed, as the person who asked for the test would. */
  private JsonNode call(String tool, ObjectNode arguments) {
    JsonNode reply = callOnce(tool, arguments);
    boolean unconfirmed = reply.at("/error/code").asText().equals("confirmation_required");
    return unconfirmed ? callOnce(tool, sidecar.confirmed(tool, arguments)) : reply;
  }

  private JsonNode callOnce(String tool, ObjectNode arguments) {
    return switch (sidecar.call(Client.silent(), tool, arguments)) {
      case Outcome.Success success ->
          Json.object("data", Json.parse(success.shown().json().bytes()), "meta", success.meta());
      case Outcome.Failed failed -> {
        Failure why = failed.failure();
        yield Json.object(
            "error", Json.object("code", why.wireCode(), "message", why.getMessage()));
      }
      case Outcome.Unavailable unavailable ->
          Json.object("error", Json.object("message", unavailable.message()));
    };
  }
}
