package io.arangomcp.cli.doctor;

import io.arangomcp.access.rules.AccessRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Holds the access rules' names to the server's, since a misspelt name is valid and hides nothing.
 */
public final class RulesCheck {
  private static final String TOPIC = "access rules";

  private RulesCheck() {}

  public static void run(Report report, InspectedDatabase server, AccessRules rules) {
    if (rules.text().isEmpty()) {
      return;
    }
    Map<String, List<String>> contents = new HashMap<>();
    for (String database : server.databaseNames()) {
      contents.put(
          database,
          Stream.of("collection", "view")
              .flatMap(kind -> server.in(database).get("_api", kind).path("result").valueStream())
              .map(found -> found.path("name").asText())
              .toList());
    }
    List<String> unmatched = rules.unmatched(contents);
    if (unmatched.isEmpty()) {
      report.ok(TOPIC, "The file is valid, and each database and collection in it exists.");
    } else {
      report.warn(
          TOPIC,
          "Nothing that %s can see matches %s."
              .formatted(server.client().login(), String.join(", ", unmatched)),
          "Check the spelling: a name that matches nothing restricts nothing.");
    }
  }
}
