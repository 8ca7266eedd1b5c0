package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.Query;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Shapes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What ArangoDB makes of a query, without running it. */
public final class QueryInspection {
  record Explain(
      String aqlQuery,
      @Doc(QueryTools.BIND_VARS) @Nullable ObjectNode bindVars,
      @Doc("Give every candidate plan, not just the best.") @Default("false") boolean allPlans,
      @Doc("Most plans to consider.") @Range(min = 1) @Nullable Integer maxPlans) {}

  record Validate(String aqlQuery) {}

  public static final List<Tool<?>> ALL =
      List.of(
          Tool.named("explain-aql-query", Explain.class)
              .purpose(
                  "Get a query's plan, with its indexes and estimated cost, without running it. Use it before a query that may be slow.")
              .queries(Category.AQL, Reach.DATABASE)
              .joinsTransactions()
              .runs((call, arguments) -> explain(call.database(), arguments)),
          Tool.named("validate-aql-query", Validate.class)
              .purpose(
                  "Check a query's syntax without running it, and list its collections and bind variables.")
              .inspects(Category.AQL, Reach.SERVER)
              .joinsTransactions()
              .runs((call, arguments) -> validate(call.database(), arguments.aqlQuery())));

  private QueryInspection() {}

  private static JsonNode explain(Database database, Explain arguments) {
    Query query =
        Query.of(arguments.aqlQuery(), arguments.bindVars())
            .option("allPlans", arguments.allPlans());
    if (arguments.maxPlans() != null) {
      query = query.option("maxNumberOfPlans", arguments.maxPlans());
    }
    JsonNode reply = database.aql().explain(query);
    JsonNode plan = reply.path(arguments.allPlans() ? "plans" : "plan");
    for (JsonNode each : arguments.allPlans() ? plan : List.of(plan)) {
      ((ObjectNode) each).set("stats", Json.of(reply.path("stats")));
    }
    return Shapes.withWarnings(Json.object("query", query.text(), "plan", plan), reply);
  }

  private static JsonNode validate(Database database, String text) {
    try {
      JsonNode parsed = Shapes.renamed(database.aql().parse(text), Map.of("bindVars", "bind_vars"));
      return Json.object("query", text, "valid", true, "parse_result", parsed);
    } catch (Failure e) {
      // A missing database or a refused login says nothing about the query.
      throw e.httpStatus() == 400 || e.errorNumber() == ErrorNumbers.COLLECTION_OR_VIEW_NOT_FOUND
          ? e.with("query", text).with("valid", false)
          : e;
    }
  }
}
