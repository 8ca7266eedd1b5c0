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
record ProvisionedUsers(ArangoClient administrator, PrintStream out) {
  private static final String MARK = "provisionedBy";
  private static final Duration REQUEST_TIME = Duration.ofSeconds(60);

  void requireOursOrAbsent(Login.Password user) {
    Optional<String> maker = find(user).map(found -> found.path("extra").path(MARK).asText());
    if (maker.isPresent() && !maker.get().equals(Product.NAME)) {
      throw Failure.ofTool(
          "The %s exists and was not made by provision. Nothing was changed. Choose another name, or manage that user yourself."
              .formatted(user));
    }
  }

  /** Leaves the user with this password, and these access levels on databases and no others. */
  void ensure(Login.Password user, Map<String, String> levels) {
    List<String> databases = Json.strings(json(Request.get("_api", "database")).path("result"));
    for (String database : levels.keySet()) {
      if (!databases.contains(database)) {
        json(Request.post("_api", "database").body(Json.object("name", database)));
        out.println("Created database " + Json.quote(database) + ".");
      }
    }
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
    Request listing = Request.get("_api", "user", name, "database").parameter("full", true);
    for (Map.Entry<String, JsonNode> stored : json(listing).path("result").properties()) {
      String database = stored.getKey();
      String level = stored.getValue().path("permission").asText();
      if (!levels.containsKey(database) && level.matches("ro|rw")) {
        json(Request.delete("_api", "user", name, "database", database, "*"));
        json(Request.delete("_api", "user", name, "database", database));
        out.printf("Took database %s from %s.%n", Json.quote(database), user);
      }
    }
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
