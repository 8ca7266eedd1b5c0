package io.arangomcp.operations.foxx;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.util.List;
import java.util.Optional;

/**
 * One service that is wanted at one mount.
 *
 * <p>An install ends with the service proven to answer, or with the mount as it was: the earlier
 * files and options, or nothing. What a setup script did to the data stays. A service of another
 * name is never replaced or removed, and no teardown script runs unless it is asked for.
 */
public record ServiceDeployment(
    String mount, ServiceZip zip, ServiceOptions options, HealthProbe probe) {
  public ServiceDeployment {
    if (!mount.matches("(?=/[A-Za-z])(/[\\w-]+){1,20}")) {
      throw Failure.ofTool(
          Json.quote(mount)
              + " is not a mount. Write a slash, a letter, and then letters, digits, hyphens, underscores and slashes: /shop.");
    }
    if (zip.name().isEmpty()) {
      throw Failure.ofTool(
          "The manifest has no name. Give it one: by that, an upgrade tells its own service from another.");
    }
    options.requireKnownTo(zip);
  }

  public String title() {
    return (zip.name() + " " + zip.version()).strip();
  }

  /** Installs or upgrades, and says which. */
  public String install(Database database) {
    FoxxApi foxx = FoxxApi.available(database);
    Optional<FoxxApi.Mounted> mounted = requireOwn(foxx);
    if (mounted.isEmpty()) {
      installAnew(foxx);
      return "installed " + title() + " at " + mount;
    }
    ServiceZip earlierZip = foxx.download(mount);
    ServiceOptions earlierOptions = foxx.options(mount);
    ServiceOptions merged = options.over(earlierOptions);
    merged.requireEnoughFor(zip);
    if (zip.hasSameFilesAs(earlierZip)
        && merged.equals(earlierOptions)
        && probe.fault(database, mount).isEmpty()) {
      return title() + " at " + mount + " is up to date";
    }
    try {
      foxx.upgrade(mount, zip, options);
      if (zip.manifest.path("scripts").has("setup")) {
        // In an upgrade, ArangoDB only logs that this script failed.
        foxx.runSetup(mount);
      }
      prove(foxx);
    } catch (Failure e) {
      throw e.adding(restore(foxx, earlierZip, earlierOptions, mounted.get().title()));
    }
    return "upgraded " + mounted.get().title() + " to " + title() + " at " + mount;
  }

  private void installAnew(FoxxApi foxx) {
    options.requireEnoughFor(zip);
    // If this fails, ArangoDB has stored nothing, and what may be there by now is someone else's.
    foxx.install(mount, zip, options);
    try {
      prove(foxx);
    } catch (Failure e) {
      try {
        foxx.uninstall(mount, false);
      } catch (Failure stuck) {
        throw e.adding("Removing it again failed too: " + stuck.getMessage());
      }
      throw e.adding("It was removed again.");
    }
  }

  private void prove(FoxxApi foxx) {
    ObjectNode values = options.configuration();
    List<String> refused = values.isEmpty() ? List.of() : foxx.configure(mount, values);
    String misfit = "the value of " + String.join(", ", refused) + " does not fit the manifest";
    Optional<String> fault =
        refused.isEmpty() ? probe.fault(foxx.database(), mount) : Optional.of(misfit);
    if (fault.isPresent()) {
      throw Failure.ofTool(title() + " does not work at " + mount + ": " + fault.get() + ".");
    }
  }

  private String restore(
      FoxxApi foxx, ServiceZip earlierZip, ServiceOptions earlierOptions, String earlier) {
    try {
      if (foxx.at(mount).isPresent()
          && foxx.download(mount).hasSameFilesAs(earlierZip)
          && foxx.options(mount).equals(earlierOptions)) {
        return "The mount still has " + earlier + " as it was.";
      }
      foxx.restore(mount, earlierZip, earlierOptions);
    } catch (Failure e) {
      return "Putting %s back failed too, so the mount may be out of service: %s"
          .formatted(earlier, e.getMessage());
    }
    String back = "The previous bundle, " + earlier + ", is back";
    Optional<String> fault = HealthProbe.loads().fault(foxx.database(), mount);
    return back + fault.map(why -> ", but " + why).orElse("") + ".";
  }

  /** Removes the service, and says whether there was one. */
  public String uninstall(Database database, boolean teardown) {
    FoxxApi foxx = FoxxApi.available(database);
    Optional<FoxxApi.Mounted> mounted = requireOwn(foxx);
    mounted.ifPresent(_ -> foxx.uninstall(mount, teardown));
    return mounted
        .map(old -> "removed " + old.title() + " from " + mount)
        .orElse("nothing is mounted at " + mount);
  }

  /** How the mount differs from what is wanted, if it does. It changes nothing. */
  public Optional<String> difference(Database database) {
    FoxxApi foxx = new FoxxApi(database);
    Optional<String> unavailable = foxx.whyUnavailable();
    if (unavailable.isPresent()) {
      return unavailable;
    }
    FoxxApi.Mounted mounted = foxx.at(mount).orElse(null);
    if (mounted == null) {
      return Optional.of("nothing is mounted at " + mount);
    }
    if (!mounted.name().equals(zip.name())) {
      return Optional.of(mount + " holds a different service, " + mounted.title());
    }
    return foxx.download(mount).hasSameFilesAs(zip)
        ? probe.fault(database, mount).map(fault -> title() + " is at " + mount + ", but " + fault)
        : Optional.of(mount + " holds " + mounted.title() + " with other files");
  }

  private Optional<FoxxApi.Mounted> requireOwn(FoxxApi foxx) {
    Optional<FoxxApi.Mounted> mounted = foxx.at(mount);
    if (mounted.isPresent() && !mounted.get().name().equals(zip.name())) {
      throw Failure.ofTool(
          "%s holds a different service, %s, which was left alone. Choose another mount, or remove that service first."
              .formatted(mount, mounted.get().title()));
    }
    return mounted;
  }
}
