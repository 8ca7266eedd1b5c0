package io.arangomcp.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.arango.ArangoClient;
import io.arangomcp.arango.Request;
import io.arangomcp.arango.ServerVersion;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Json;
import java.time.Duration;
import java.util.List;

/** One database as the login sees it, with no access rules between. It can only be read. */
public record InspectedDatabase(ArangoClient client, String database) {
  static final Duration PATIENCE = Duration.ofSeconds(20);

  JsonNode get(String... path) {
    return client.json(database, Request.get(path), Deadline.in(PATIENCE));
  }

  JsonNode getInFull(String... path) {
    return client.json(database, Request.get(path).parameter("full", true), Deadline.in(PATIENCE));
  }

  List<String> databaseNames() {
    return Json.strings(get("_api", "database", "user").path("result"));
  }

  ServerVersion version() {
    return client.version(database, Deadline.in(PATIENCE));
  }

  InspectedDatabase in(String other) {
    return new InspectedDatabase(client, other);
  }
}
