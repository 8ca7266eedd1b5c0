package io.arangomcp.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.arango.ArangoClient;
import io.arangomcp.arango.Reply;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Product;
import io.arangomcp.config.Login;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Creates database users and keeps them as asked. A user is marked as ours when it is created, and
 * one without the mark is never touched, since a new password would lock its owner out. Grants on
 * single collections are the operator's, and stay.
 */
final class ProvisionedUsers {
  private static final String MARK = "provisionedBy";
  private static final Duration REQUEST_TIME = Duration.ofSeconds(60);

  private final ArangoClient administrator;
  private final PrintStream out;

  ProvisionedUsers(ArangoClient administrator, PrintStream out) {
    this.administrator = administrator;
    this.out = out;
  }

  void requireOursOrAbsent(Login.Password user) {
    if (find(user)
        .filter(found -> !found.path("extra").path(MARK).asText().equals(Product.NAME))
        .isPresent()) {
      throw Failure.ofTool(
          "The %s exists and was not made by provision. Nothing was changed. Choose another name, or manage that user yourself."
              .formatted(user));
    }
  }

  /** Leaves the user with this password, and these access levels on databases and no others. */
  void ensure(Login.Password user, Map<String, String> levels) {
    List<String> databases = Json.strings(json(Request.get("_api", "database")).path("result"));
    levels.keySet().stream()
        .filter(database -> !databases.contains(database))
        .forEach(this::createDatabase);
    String name = user.username();
    ObjectNode account = Json.object("passwd", user.password(), "active", true);
    if (find(user).isPresent()) {
      json(Request.patch("_api", "user", name).body(account));
    } else {
      account.put("user", name).set("extra", Json.object(MARK, Product.NAME));
      json(Request.post("_api", "user").body(account));
      out.println("Created " + user + ".");
    }
    levels.forEach(
        (database, level) -> {
          JsonNode grant = Json.object("grant", level);
          json(Request.put("_api", "user", name, "database", database).body(grant));
          json(Request.put("_api", "user", name, "database", database, "*").body(grant));
          out.printf("Granted %s %s on database %s.%n", user, level, Json.quote(database));
        });
    json(Request.get("_api", "user", name, "database").parameter("full", true))
        .path("result")
        .forEachEntry(
            (database, stored) -> {
              if (!levels.containsKey(database)
                  && stored.path("permission").asText().matches("ro|rw")) {
                json(Request.delete("_api", "user", name, "database", database, "*"));
                json(Request.delete("_api", "user", name, "database", database));
                out.printf("Took database %s from %s.%n", Json.quote(database), user);
              }
            });
  }

  private void createDatabase(String name) {
    json(Request.post("_api", "database").body(Json.object("name", name)));
    out.println("Created database " + Json.quote(name) + ".");
  }

  private Optional<JsonNode> find(Login.Password user) {
    Reply reply = send(Request.get("_api", "user", user.username()));
    return reply.status() == 404 ? Optional.empty() : Optional.of(reply.orThrow().json());
  }

  private JsonNode json(Request request) {
    return send(request).orThrow().json();
  }

  private Reply send(Request request) {
    Reply reply = administrator.send("_system", request, Deadline.in(REQUEST_TIME));
    if (reply.status() == 403) {
      throw Failure.ofTool(
          "ArangoDB refused %s, who needs the level Administrate on _system."
              .formatted(administrator.login()));
    }
    return reply;
  }
}
