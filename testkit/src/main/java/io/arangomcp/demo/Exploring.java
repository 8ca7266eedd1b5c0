package io.arangomcp.demo;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** The default profile: look around, ask, page, and fail to write. */
final class Exploring {
  private Exploring() {}

  static void show(Launcher product) {
    try (Guide guide = new Guide(product)) {
      guide.step(
          "The default profile offers "
              + guide.toolCount()
              + " tools, and none of them writes. What is in this database?");
      JsonNode schema = guide.call("describe-schema");
      schema.at("/data/collections").forEach(guide::say);
      guide.say("One request, answered by runtime " + schema.at("/meta/runtime"));

      guide.step("Which incidents lost the most orders?");
      guide
          .call(
              "read-aql-query",
              "aql_query",
              "FOR i IN incidents SORT i.impact.lost_orders DESC LIMIT 3 RETURN {title: i.title, lost: i.impact.lost_orders}")
          .at("/data/results")
          .forEach(guide::say);

      guide.step("What breaks if the database fails? A traversal, three rows a page.");
      JsonNode page =
          guide
              .call(
                  "read-aql-query",
                  "aql_query",
                  "WITH services FOR s IN 1..2 INBOUND @start depends_on RETURN DISTINCT s.name",
                  "bind_vars",
                  Map.of("start", "services/postgres"),
                  "limit",
                  3)
              .path("data");
      guide.say(page);
      guide.say(guide.call("read-aql-query", "cursor", page.path("cursor").asText()).path("data"));

      guide.step("A write hidden in a subquery is found by ArangoDB's own parser.");
      guide.refused(
          "read-aql-query", "aql_query", "RETURN LENGTH(FOR i IN incidents REMOVE i IN incidents)");
    }
  }
}
