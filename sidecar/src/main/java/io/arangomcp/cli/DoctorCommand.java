package io.arangomcp.cli;

import io.arangomcp.access.Database;
import io.arangomcp.arango.ArangoDeployment;
import io.arangomcp.arango.TlsTrust;
import io.arangomcp.cli.doctor.ConnectionCheck;
import io.arangomcp.cli.doctor.FeatureChecks;
import io.arangomcp.cli.doctor.InspectedDatabase;
import io.arangomcp.cli.doctor.RemoteCheck;
import io.arangomcp.cli.doctor.Report;
import io.arangomcp.cli.doctor.RightsCheck;
import io.arangomcp.cli.doctor.RulesCheck;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.operations.foxx.FoxxApi;
import io.arangomcp.operations.foxx.OwnService;
import io.arangomcp.telemetry.Logs;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Says what is wrong with a set-up, and what to do about it. Warnings leave the exit status 0. */
@Command(
    name = "doctor",
    description =
        "Check the connection, TLS, login, rights and the server's features, and list what ArangoDB 4 would break.")
final class DoctorCommand implements Callable<Integer> {
  private static final int BAD_USAGE = 2;

  @Option(
      names = "--self-test",
      description =
          "Also call every tool family in a scratch database, which is then removed. Needs an administrator.")
  private boolean selfTest;

  @Option(
      names = "--remote",
      paramLabel = "URL",
      description = "Check a running sidecar instead, with MCP_AUTH_TOKEN if it is set.")
  private @Nullable String remote;

  @Option(
      names = "--remote-certificate",
      paramLabel = "FILE",
      description = "A PEM file with that sidecar's certificate or its CA.")
  private @Nullable Path certificate;

  private final Environment environment;
  private final Supplier<Settings> source;

  DoctorCommand(Environment environment, Supplier<Settings> source) {
    this.environment = environment;
    this.source = source;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (remote == null ? certificate != null : selfTest) {
      throw new SettingsException(
          "--remote-certificate goes with --remote, and --self-test without it.", BAD_USAGE);
    }
    Settings settings = source.get();
    Logs.configure(settings, environment.err());
    Report report = new Report(environment.out());
    settings
        .warnings()
        .forEach(warning -> report.warn("settings", warning, "See docs/settings.md."));
    if (remote != null) {
      checkRemote(report, settings, RemoteUrl.parse(remote));
    } else {
      checkServer(report, settings);
      if (selfTest && !report.hasFailed()) {
        environment.out().println();
        SelfTest.run(report, settings, environment);
      }
    }
    return report.finish();
  }

  private void checkRemote(Report report, Settings settings, URI url) throws InterruptedException {
    HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    if (certificate != null) {
      builder.sslContext(
          TlsTrust.of(environment.directory().resolve(certificate), "--remote-certificate"));
    }
    try (HttpClient http = builder.build()) {
      new RemoteCheck(report, http, url, settings.find(ServerSettings.AUTH_TOKEN)).run();
    }
  }

  private void checkServer(Report report, Settings settings) {
    try (Sidecar sidecar = new Sidecar(settings, environment)) {
      // Each on its own, since failover would hide one that is down.
      settings.get(ConnectionSettings.HOSTS).forEach(host -> checkHost(report, sidecar, host));
      if (report.hasFailed()) {
        return;
      }
      InspectedDatabase server =
          new InspectedDatabase(
              sidecar.deployment.as(sidecar.login), sidecar.databases.defaultName());
      report.attempt("rights", () -> RightsCheck.run(report, server, sidecar.exposure.profile()));
      report.attempt("access rules", () -> RulesCheck.run(report, server, sidecar.rules));
      report.attempt("version", () -> FeatureChecks.version(report, server));
      report.attempt("Foxx", () -> checkFoxx(report, sidecar));
      report.attempt("vectors", () -> FeatureChecks.vectors(report, server));
      report.attempt("ArangoDB 4", () -> FeatureChecks.version4(report, server));
    }
  }

  private static void checkHost(Report report, Sidecar sidecar, URI host) {
    Settings only = sidecar.settings.with(ConnectionSettings.HOSTS, host.toString());
    try (ArangoDeployment deployment = new ArangoDeployment(only)) {
      InspectedDatabase server =
          new InspectedDatabase(deployment.as(sidecar.login), sidecar.databases.defaultName());
      ConnectionCheck.run(
          report, host, sidecar.settings.get(ConnectionSettings.VERIFY_TLS), server);
    }
  }

  private static void checkFoxx(Report report, Sidecar sidecar) {
    Database database = sidecar.open(sidecar.databases.defaultName(), Duration.ofMinutes(1));
    OwnService own = new OwnService(sidecar.namedTransactions.bundle());
    Optional<String> difference =
        database.serverCode().isAllowed() && new FoxxApi(database).whyUnavailable().isEmpty()
            ? own.deployment().difference(database)
            : Optional.empty();
    difference.ifPresentOrElse(
        found ->
            report.warn(
                "Foxx",
                "Scripts run in the sidecar's worker, which takes more requests: " + found,
                "Run `arangodb-mcp foxx install` as a user with rw on the database."),
        () ->
            report.ok(
                "Foxx",
                "In %s, %s.".formatted(database.name(), own.status(database, sidecar.operations))));
  }
}
