package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.aql.Query;
import io.arangomcp.common.Failure;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.Range;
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

/** Any read-only AQL, a page at a time. */
public final class ReadAqlQuery {
  record Arguments(
      @Doc("Read-only AQL. Omit when giving a cursor.") @Nullable String aqlQuery,
      @Doc("Values for @name; collections for @@name go under \"@name\".")
          @Nullable ObjectNode bindVars,
      @Doc("Most rows a page.") @Default("100") @Range(min = 1, max = 1000) int limit,
      @Doc("Show long numeric arrays (embeddings) in full.") @Default("false")
          boolean includeVectors) {}

  public static final Tool<?> TOOL =
      Tool.named("read-aql-query", Arguments.class)
          .purpose(
              "Run read-only AQL: filters, joins, aggregates, traversals, search. Use it to answer questions about the data, after describe-schema."
                  + " Pass values as bind_vars. If has_more, call again with the cursor.")
          .policy(Category.AQL, Effect.READ, Risk.LOW, Reach.DATABASE, LimitClass.QUERY)
          .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID)
          .is(Trait.IN_RAG, Trait.IN_COMPACT, Trait.SHAPES_PAGES)
          .pages("results")
          .runs(ReadAqlQuery::run);

  private ReadAqlQuery() {}

  private static JsonNode run(Call call, Arguments arguments) {
    if (arguments.aqlQuery() == null) {
      throw Failure.ofArguments("Give aql_query to start a query, or cursor to go on with one.");
    }
    return call.firstPage(
        call.database().aql().check(Query.of(arguments.aqlQuery(), arguments.bindVars())));
  }
}
