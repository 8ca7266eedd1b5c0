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
public record FeatureChecks(Report report, InspectedDatabase server) {
  private static final String VERSION_4 = "ArangoDB 4";

  public void version() {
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

  public void vectors() {
    if (hasVectorIndexes(server)) {
      report.ok("vectors", "Vector indexes are available.");
    } else {
      String upgrade = server.version().atLeast(3, 12, 6) ? "" : "upgrade to 3.12.6 or later and ";
      String start = "start every server with --vector-index=true. That cannot be undone.";
      report.warn(
          "vectors", "Vector indexes are not available.", "If you need them, " + upgrade + start);
    }
  }

  /** Lists the server-side JavaScript in every database that the login can read. */
  public void version4() {
    if (!server.version().hasJavaScript()) {
      return;
    }
    List<String> databases = server.databaseNames();
    List<String> lost = new ArrayList<>();
    databases.stream().sorted().forEach(name -> lost.addAll(javaScriptIn(name)));
    for (JsonNode task : listed("the tasks", () -> server.get("_api", "tasks"))) {
      lost.add("Task %s in database %s".formatted(task.path("name"), task.path("database")));
    }
    if (lost.isEmpty()) {
      String finding = "No Foxx service, user function or task of yours was found in ";
      report.ok(VERSION_4, finding + Json.array(databases) + ".");
      return;
    }
    lost.forEach(item -> report.note(VERSION_4, item));
    report.warn(
        VERSION_4,
        "It has no Foxx services, user functions or tasks, so it would break the %d above."
            .formatted(lost.size()),
        "Port services to named transactions (`arangodb-mcp transactions new`), functions to plain AQL, and tasks to a scheduler.");
  }

  private List<String> javaScriptIn(String name) {
    InspectedDatabase database = server.in(name);
    String where = " in database " + Json.quote(name);
    List<String> found = new ArrayList<>();
    for (JsonNode service :
        listed("the Foxx services" + where, () -> database.get("_api", "foxx"))) {
      String mount = service.path("mount").asText();
      if (!mount.startsWith("/_") && !mount.equals(FoxxBundle.MOUNT)) {
        found.add("Foxx service " + Json.quote(mount) + where);
      }
    }
    listed("the user functions" + where, () -> database.get("_api", "aqlfunction").path("result"))
        .forEach(function -> found.add("User function " + function.path("name") + where));
    return found;
  }

  private List<JsonNode> listed(String what, Supplier<JsonNode> list) {
    try {
      return list.get().valueStream().toList();
    } catch (Failure e) {
      report.note(VERSION_4, "Could not list " + what + ": " + e.getMessage());
      return List.of();
    }
  }
}
