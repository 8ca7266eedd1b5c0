package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Classification;
import io.arangomcp.access.Database;
import io.arangomcp.access.Query;
import io.arangomcp.access.QueryResult;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.Call;
import io.arangomcp.gate.Category;
import io.arangomcp.gate.Concern;
import io.arangomcp.gate.LimitClass;
import io.arangomcp.gate.Operation;
import io.arangomcp.gate.Risk;
import io.arangomcp.gate.Scope;
import io.arangomcp.gate.SharedArgument;
import io.arangomcp.gate.Tool;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.tools.Shapes;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Any AQL, confirmed unless it is a plain read. */
public final class ExecuteAqlQuery {
  private static final Map<String, String> STATISTICS =
      Map.of(
          "writesExecuted",
          "modified",
          "writesIgnored",
          "ignored",
          "documentLookups",
          "lookups",
          "scannedFull",
          "scanned_full",
          "scannedIndex",
          "scanned_index",
          "executionTime",
          "execution_time",
          "httpRequests",
          "http_requests",
          "peakMemoryUsage",
          "peak_memory_usage",
          "intermediateCommits",
          "intermediate_commits");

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
              "Run AQL that may change data, and get up to 1,000 rows. A change needs a person's confirmation. To only read, prefer read-aql-query, which pages.")
          .policy(Category.AQL, Operation.WRITE, Risk.HIGH, Scope.DATABASE, LimitClass.QUERY)
          .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID)
          .confirmedWhen(
              (call, arguments) -> Concern.ofQuery(call.database().classify(arguments.query())))
          .runs(ExecuteAqlQuery::run);

  private ExecuteAqlQuery() {}

  private static JsonNode run(Call call, Arguments arguments) {
    Database database = call.database();
    Query query = arguments.query();
    Classification classification = database.classify(query);
    QueryResult result = execute(call, query, classification);
    ObjectNode data =
        Json.object(
            "query_executed",
            query.text(),
            "database_queried",
            database.name(),
            "max_runtime",
            database.runtime(query).toMillis() / 1000.0,
            "classification",
            Texts.lowerCase(classification.kind()),
            "count",
            result.count(),
            "full_count",
            null,
            "results",
            result.fetched().verbatim(),
            "extra_stats",
            statistics(result));
    return Shapes.withWarnings(data, result.extra());
  }

  /** Runs a confirmed query to its end. The call notes it if {@code results} lacks some rows. */
  public static QueryResult execute(Call call, Query query, Classification classification) {
    Database database = call.database();
    QueryResult result =
        classification.kind() == Classification.Kind.READ
            ? database.query(query, call.rowLimit())
            : database.writeQuery(classification, scope -> scope.query(query, call.rowLimit()));
    if (result.isCut()) {
      call.truncated("results", result.count());
    }
    return result;
  }

  public static ObjectNode statistics(QueryResult result) {
    return Shapes.renamed(result.extra().path("stats"), STATISTICS);
  }
}
