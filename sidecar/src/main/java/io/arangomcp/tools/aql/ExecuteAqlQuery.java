package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.CheckedQuery;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.aql.QueryResult;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Shapes;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Any AQL, confirmed unless it is a plain read. */
public final class ExecuteAqlQuery {
  private static final Map<String, String> STATISTICS =
      Map.of(
          "writesExecuted", "modified",
          "writesIgnored", "ignored",
          "documentLookups", "lookups",
          "scannedFull", "scanned_full",
          "scannedIndex", "scanned_index",
          "executionTime", "execution_time",
          "httpRequests", "http_requests",
          "peakMemoryUsage", "peak_memory_usage",
          "intermediateCommits", "intermediate_commits");

  record Arguments(
      @Doc("AQL; it may insert, update, replace, remove or upsert.") String aqlQuery,
      @Doc("Values for @name; collections for @@name go under \"@name\".")
          @Nullable ObjectNode bindVars,
      @Doc("Seconds, at most 30.") @Nullable Double maxRuntime) {
    Query query() {
      return Query.of(aqlQuery, bindVars).runningAtMostSeconds(maxRuntime);
    }
  }

  public static final Tool<?> TOOL =
      Tool.named("execute-aql-query", Arguments.class)
          .purpose(
              "Run AQL that may change data, and get up to 1,000 rows, in pages. A change needs a person's confirmation. To only read, prefer read-aql-query.")
          .policy(Category.AQL, Effect.WRITE, Risk.HIGH, Reach.DATABASE, LimitClass.QUERY)
          .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID)
          .pages("results")
          .confirmedWhen(
              (call, arguments) ->
                  Concern.ofQuery(call.database().aql().check(arguments.query()).effects()))
          .runs(ExecuteAqlQuery::run);

  private ExecuteAqlQuery() {}

  private static JsonNode run(Call call, Arguments arguments) {
    Database database = call.database();
    CheckedQuery query = database.aql().check(arguments.query());
    return Json.object(
            "query_executed", arguments.aqlQuery(),
            "database_queried", database.name(),
            "max_runtime", query.runtime().toMillis() / 1000.0,
            "classification", Texts.lowerCase(query.effects().kind()),
            "full_count", null)
        .setAll(execute(call, query));
  }

  /** Runs a confirmed query to its end, and gives its rows and statistics. */
  public static ObjectNode execute(Call call, CheckedQuery query) {
    QueryResult result = call.database().writer().execute(query, call.rowLimit());
    if (result.isCut()) {
      call.truncated(result.count());
    }
    return Shapes.withWarnings(
        Json.object(
            "count", result.count(),
            "results", result.fetched().verbatim(),
            "extra_stats", statistics(result)),
        result.extra());
  }

  static ObjectNode statistics(QueryResult result) {
    return Shapes.renamed(result.extra().path("stats"), STATISTICS);
  }
}
