package io.arangomcp.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.arango.ServerVersion;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.operations.FoxxBundle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What this server can do, and what of it would be lost with ArangoDB 4. */
public final class FeatureChecks {
  private static final String VERSION_4 = "ArangoDB 4";

  private FeatureChecks() {}

  public static void version(Report report, InspectedDatabase server) {
    ServerVersion version = server.version();
    if (version.equals(ServerVersion.HIDDEN)) {
      report.warn(
          "version",
          "A hardened ArangoDB tells only administrators its version.",
          "Check that it is 3.12 or later.");
    } else if (version.atLeast(3, 12, 0)) {
      report.ok("version", "ArangoDB " + version.text() + ".");
    } else {
      report.warn(
          "version",
          "ArangoDB " + version.text() + " is older than the releases that are supported.",
          "Upgrade to 3.12 or later.");
    }
  }

  /** The storage engine lists the vector type only while it is switched on. */
  public static boolean hasVectorIndexes(InspectedDatabase server) {
    return Json.strings(server.get("_api", "engine").at("/supports/indexes")).contains("vector");
  }

  public static void vectors(Report report, InspectedDatabase server) {
    if (hasVectorIndexes(server)) {
      report.ok("vectors", "Vector indexes are available.");
    } else {
      report.warn(
          "vectors",
          "Vector indexes are not available.",
          "If you need them, %sstart every server with --vector-index=true. That cannot be undone."
              .formatted(
                  server.version().atLeast(3, 12, 6) ? "" : "upgrade to 3.12.6 or later and "));
    }
  }

  /** Lists the server-side JavaScript in every database that the login can read. */
  public static void version4(Report report, InspectedDatabase server) {
    if (!server.version().hasJavaScript()) {
      return;
    }
    List<String> databases = server.databaseNames();
    List<String> lost = new ArrayList<>();
    databases.stream().sorted().forEach(name -> lost.addAll(javaScriptIn(report, server.in(name))));
    listed(report, "the tasks", () -> server.get("_api", "tasks")).stream()
        .map(task -> "Task %s in database %s".formatted(task.path("name"), task.path("database")))
        .forEach(lost::add);
    if (lost.isEmpty()) {
      report.ok(
          VERSION_4,
          "No Foxx service, user function or task of yours was found in %s."
              .formatted(Json.array(databases)));
      return;
    }
    lost.forEach(item -> report.note(VERSION_4, item));
    report.warn(
        VERSION_4,
        "It has no Foxx services, user functions or tasks, so it would break the %d above."
            .formatted(lost.size()),
        "Port services to named transactions (`arangodb-mcp transactions new`), functions to plain AQL, and tasks to a scheduler.");
  }

  private static List<String> javaScriptIn(Report report, InspectedDatabase server) {
    String where = " in database " + Json.quote(server.database());
    List<String> found = new ArrayList<>();
    for (JsonNode service :
        listed(report, "the Foxx services" + where, () -> server.get("_api", "foxx"))) {
      String mount = service.path("mount").asText();
      if (!mount.startsWith("/_") && !mount.equals(FoxxBundle.MOUNT)) {
        found.add("Foxx service " + Json.quote(mount) + where);
      }
    }
    listed(
            report,
            "the user functions" + where,
            () -> server.get("_api", "aqlfunction").path("result"))
        .forEach(function -> found.add("User function " + function.path("name") + where));
    return found;
  }

  private static List<JsonNode> listed(Report report, String what, Supplier<JsonNode> list) {
    try {
      return list.get().valueStream().toList();
    } catch (Failure e) {
      report.note(VERSION_4, "Could not list " + what + ": " + e.getMessage());
      return List.of();
    }
  }
}
