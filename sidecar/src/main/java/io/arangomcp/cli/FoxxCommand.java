package io.arangomcp.cli;

import io.arangomcp.access.Database;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Product;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.JsonFiles;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.operations.FoxxBundle;
import io.arangomcp.operations.foxx.FoxxApi;
import io.arangomcp.operations.foxx.HealthProbe;
import io.arangomcp.operations.foxx.OwnService;
import io.arangomcp.operations.foxx.ServiceDeployment;
import io.arangomcp.operations.foxx.ServiceOptions;
import io.arangomcp.operations.foxx.ServiceZip;
import io.arangomcp.operations.named.NamedTransactions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Deploys our Foxx service, or an operator's own. */
@Command(
    name = "foxx",
    description = "Bundle, install, inspect or remove a Foxx service: ours, or your own.")
record FoxxCommand(Environment environment, Supplier<Settings> settings) {

  /** Long enough for a slow setup script, and for putting the earlier service back after it. */
  private static final Duration TIME_PER_DATABASE = Duration.ofMinutes(10);

  private static final String SOURCE =
      "Your own service's folder or zip. Without it, arangodb-mcp's service is meant.";

  /** Which service is meant, and where. */
  static final class Target {
    @Parameters(arity = "0..1", paramLabel = "SERVICE", description = SOURCE)
    @Nullable Path source;

    @Option(
        names = "--mount",
        paramLabel = "PATH",
        description = "Where your own service is mounted, such as /shop.")
    @Nullable String mount;

    @Option(
        names = "--probe",
        paramLabel = "PATH",
        description = "A route of your own service that must answer a GET with success.")
    @Nullable String probe;

    @Option(
        names = "--all-databases",
        description = "Every database that the login can use, not only --database.")
    boolean allDatabases;
  }

  /** What an operator's own service is given. */
  static final class Options {
    @Option(
        names = "--config",
        paramLabel = "NAME=VALUE",
        description = "A configuration value. Those not given stay as they are.")
    Map<String, String> values = new LinkedHashMap<>();

    @Option(
        names = "--config-file",
        paramLabel = "FILE",
        description = "A JSON object of configuration values; use it for secrets.")
    @Nullable Path file;

    @Option(
        names = "--dependency",
        paramLabel = "ALIAS=MOUNT",
        description = "The service that fills a dependency in the manifest.")
    Map<String, String> dependencies = new LinkedHashMap<>();
  }

  @Command(
      description =
          "Write the service as a zip, which foxx-cli and the web interface also install. Needs no database.")
  int bundle(
      @Parameters(arity = "0..1", paramLabel = "SERVICE", description = SOURCE)
          @Nullable Path source,
      @Option(
              names = {"-o", "--output"},
              paramLabel = "FILE",
              defaultValue = "arangodb-mcp-foxx.zip",
              description = "Where to write it; ${DEFAULT-VALUE} if omitted.")
          Path output) {
    ServiceZip zip = source == null ? own().deployment().zip() : zip(source);
    try {
      Files.write(environment.resolve(output), zip.bytes());
    } catch (IOException e) {
      throw new SettingsException(output + " cannot be written: " + e);
    }
    environment.out().println("Wrote " + zip.name() + " " + zip.version() + " to " + output);
    return 0;
  }

  @Command(
      description =
          "Install or upgrade the service, prove that it answers, and put the previous one back if it does not.")
  int install(
      @Mixin Target target,
      @Mixin Options options,
      @Option(
              names = "--if-supported",
              description = "Succeed without installing where the server has no Foxx.")
          boolean ifSupported) {
    ServiceDeployment deployment = deployment(target, read(options));
    return inEachDatabase(
        target,
        (_, database) ->
            new FoxxApi(database)
                .whyUnavailable()
                .filter(_ -> ifSupported)
                .map(reason -> "not installed: " + reason)
                .orElseGet(() -> deployment.install(database)));
  }

  @Command(
      description =
          "Say whether the service is installed and current, and if scripts run in the worker, why.")
  int status(@Mixin Target target) {
    ServiceDeployment deployment = deployment(target, ServiceOptions.none());
    if (target.source == null) {

      String rules =
          settings.get().find(PolicySettings.RULES_FILE).isEmpty()
              ? ""
              : "\n  the worker is used for callers whom the access rules restrict, because Foxx cannot enforce them";
      return inEachDatabase(target, (sidecar, database) -> sidecar.foxxStatus(database) + rules);
    }
    String sound = deployment.title() + " at " + deployment.mount() + " is up to date and answers";
    return inEachDatabase(target, (_, database) -> deployment.difference(database).orElse(sound));
  }

  @Command(description = "Remove the service. Its data stays.")
  int uninstall(
      @Mixin Target target,
      @Option(
              names = "--teardown",
              description = "Also run the service's teardown script, which may delete its data.")
          boolean teardown) {
    ServiceDeployment deployment = deployment(target, ServiceOptions.none());
    return inEachDatabase(target, (_, database) -> deployment.uninstall(database, teardown));
  }

  private ServiceZip zip(Path source) {
    String leftOut = " is no part of the service: it may hold secrets.";
    return ServiceZip.read(
        environment.resolve(source),
        settings.get().secretFiles(),
        name -> environment.err().println(name + leftOut));
  }

  private OwnService own() {
    return new OwnService(NamedTransactions.load(settings.get(), environment.directory()).bundle());
  }

  private ServiceDeployment deployment(Target target, ServiceOptions options) {
    if (target.source == null) {
      if (target.mount != null || target.probe != null || !options.equals(ServiceOptions.none())) {
        throw SettingsException.ofUsage(
            "A mount, a probe and configuration are for your own service: name its folder or zip. Ours is always at "
                + FoxxBundle.MOUNT
                + ".");
      }
      return own().deployment();
    }
    if (target.mount == null) {
      throw SettingsException.ofUsage(
          "Say with --mount where the service belongs, such as --mount /shop.");
    }
    ServiceZip zip = zip(target.source);
    String mount = target.mount.replaceFirst("(?<=.)/$", "");
    if ((mount + "/").startsWith(FoxxBundle.MOUNT + "/")
        && !zip.name().equals(FoxxBundle.SERVICE_NAME)) {
      throw SettingsException.ofUsage(
          FoxxBundle.MOUNT + " is kept for arangodb-mcp's own service. Choose another mount.");
    }
    var probe = target.probe == null ? HealthProbe.loads() : HealthProbe.succeeds(target.probe);
    return new ServiceDeployment(mount, zip, options, probe);
  }

  private ServiceOptions read(Options given) {
    ServiceOptions options = ServiceOptions.none();
    if (given.file != null) {
      options.configuration().setAll(JsonFiles.object(environment.resolve(given.file)));
    }
    given.values.forEach(options.configuration()::put);
    given.dependencies.forEach(options.dependencies()::put);
    return options;
  }

  /** One database's failure does not keep the others from their turn. */
  private int inEachDatabase(Target target, BiFunction<Sidecar, Database, String> work) {
    // The access rules are for callers, and would refuse the operator's own work.
    Settings unruled = settings.get().with(PolicySettings.RULES_FILE, "");
    try (Sidecar sidecar = new Sidecar(unruled, environment)) {
      String usual = unruled.get(ConnectionSettings.DATABASE);
      int status = 0;
      for (String name :
          target.allDatabases
              ? sidecar.open(usual, TIME_PER_DATABASE).server().databaseNames()
              : List.of(usual)) {
        try {
          String result = work.apply(sidecar, sidecar.open(name, TIME_PER_DATABASE));
          environment.out().println(name + ": " + result);
          environment.out().flush();
        } catch (Failure e) {
          environment.err().println(Product.NAME + ": " + name + ": " + e.getMessage());
          status = 1;
        }
      }
      return status;
    }
  }
}
