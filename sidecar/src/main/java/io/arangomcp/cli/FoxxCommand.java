package io.arangomcp.cli;

import io.arangomcp.access.Database;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.config.Settings;
import io.arangomcp.operations.BuiltIn;
import io.arangomcp.operations.FoxxBundle;
import java.time.Duration;
import java.util.function.Supplier;
import picocli.CommandLine.Command;

/** Manages the Foxx service. */
@Command(name = "foxx", description = "Manage the Foxx service.")
final class FoxxCommand {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

  private final Environment environment;
  private final Supplier<Settings> settings;

  FoxxCommand(Environment environment, Supplier<Settings> settings) {
    this.environment = environment;
    this.settings = settings;
  }

  @Command(name = "install", description = "Mount the service at /mcp in the default database.")
  void install() {
    try (Sidecar sidecar = new Sidecar(settings.get(), environment)) {
      Database database =
          sidecar.databases.open(
              sidecar.localCaller(),
              sidecar.databases.defaultName(),
              Deadline.in(TIME_LIMIT),
              true);
      database.administer(
          Request.post("_api", "foxx")
              .parameter("mount", FoxxBundle.MOUNT)
              .body("application/zip", sidecar.namedTransactions.bundle().zip()));
      sidecar
          .operations
          .foxxObstacle(database, BuiltIn.DESCRIBE_SCHEMA.script())
          .ifPresent(
              reason -> {
                throw Failure.ofTool(
                    "The service was installed, but does not work: " + reason + ".");
              });
      environment
          .out()
          .println("Installed at " + FoxxBundle.MOUNT + " in " + database.name() + ".");
    }
  }
}
