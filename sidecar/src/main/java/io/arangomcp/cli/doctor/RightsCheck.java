package io.arangomcp.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.Login;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.Profile;
import java.util.List;
import java.util.Map;

/** Compares the database user's grants with what the profile can use. */
public final class RightsCheck {
  private static final String TOPIC = "rights";
  private static final String LEAST =
      "Give the sidecar a user of its own: `arangodb-mcp provision` creates one that fits the profile.";

  private RightsCheck() {}

  public static void run(Report report, InspectedDatabase server, Profile profile) {
    if (!(server.client().login() instanceof Login.Password user)) {
      report.warn(TOPIC, "A token's rights cannot be listed, and it may be a superuser's.", LEAST);
      return;
    }
    String name = Texts.lowerCase(profile);
    JsonNode levels = server.get("_api", "user", user.username(), "database").path("result");
    JsonNode stored = server.getInFull("_api", "user", user.username(), "database").path("result");
    List<String> writable = writable(stored, levels);
    boolean administrator = levels.path("_system").asText().equals("rw");
    if (administrator && !profile.allows(Effect.ADMIN)) {
      String finding = "The %s administers the whole server, which exceeds profile %s.";
      report.warn(TOPIC, finding.formatted(user, name), LEAST);
    } else if (!writable.isEmpty() && !profile.allows(Effect.WRITE)) {
      String finding = "The %s can write in %s, which exceeds profile %s.";
      report.warn(TOPIC, finding.formatted(user, Json.array(writable), name), LEAST);
    } else if (profile.allows(Effect.WRITE) && !writable.contains(server.database())) {
      report.warn(
          TOPIC,
          "Profile %s has tools that write, but %s can only read %s."
              .formatted(name, user, Json.quote(server.database())),
          "Grant the user rw there, or set MCP_PROFILE=readonly.");
    } else {
      report.ok(TOPIC, Texts.abbreviate(Json.text(levels), 300) + ", within profile " + name + ".");
      if (profile.allows(Effect.ADMIN) && !administrator) {
        report.note(
            TOPIC, "Tools that manage databases, users and backups also need rw on _system.");
      }
    }
  }

  /** A grant on a collection allows writing even where the database's level is only ro. */
  private static List<String> writable(JsonNode stored, JsonNode levels) {
    return levels
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(
            name ->
                levels.path(name).asText().equals("rw")
                    || Json.strings(stored.path(name).path("collections")).contains("rw"))
        .sorted()
        .toList();
  }
}
