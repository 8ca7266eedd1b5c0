package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.aql.QueryResult;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import org.jspecify.annotations.Nullable;

/** Runs a read-only query and says where its time went. */
public final class ProfileAqlQuery {
  record Arguments(
      @Doc("Read-only AQL.") String aqlQuery,
      @Doc("Values for @name; collections for @@name go under \"@name\".")
          @Nullable ObjectNode bindVars,
      @Doc("1 times the stages; 2 adds the plan and figures for each of its nodes.") @Default("2")
          int profileLevel,
      @Doc("Seconds, at most 30.") @Nullable Double maxRuntime) {}

  public static final Tool<?> TOOL =
      Tool.named("profile-aql-query", Arguments.class)
          .purpose(
              "Run a read-only query and get its measured time, memory, scans and indexes. Use it to learn why a query is slow.")
          .policy(Category.AQL, Effect.WRITE, Risk.MEDIUM, Reach.DATABASE, LimitClass.QUERY)
          .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID)
          .is(Trait.ADDITIVE)
          .pages("results")
          .runs(ProfileAqlQuery::run);

  private ProfileAqlQuery() {}

  private static JsonNode run(Call call, Arguments arguments) {
    Database database = call.database().readOnly();
    Query query =
        Query.of(arguments.aqlQuery(), arguments.bindVars())
            .runningAtMostSeconds(arguments.maxRuntime());

    int level =
        Math.clamp(arguments.profileLevel(), ProfiledRun.STAGES, ProfiledRun.STAGES_AND_PLAN);
    ProfiledRun run = ProfiledRun.of(database, query, level, call.rowLimit());
    QueryResult result = run.result();
    if (result.isCut()) {
      call.truncated(result.count());
    }
    return Json.object(
            "query_executed",
            query.text(),
            "database_queried",
            database.name(),
            "classification",
            "read",
            "profile_level",
            level,
            "max_runtime",
            database.aql().runtime(query).toMillis() / 1000.0)
        .<ObjectNode>setAll(run.figures())
        .setAll(
            Json.object(
                "stage_timings", result.extra().path("profile"),
                "cursor_statistics", ExecuteAqlQuery.statistics(result),
                "warnings", result.extra().path("warnings").valueStream().toList(),
                "execution_plan", result.extra().path("plan"),
                "results", result.rows()));
  }
}
