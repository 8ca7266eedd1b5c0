package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Classification;
import io.arangomcp.access.Database;
import io.arangomcp.access.Page;
import io.arangomcp.access.PagedResults;
import io.arangomcp.access.Query;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.Category;
import io.arangomcp.gate.LimitClass;
import io.arangomcp.gate.Operation;
import io.arangomcp.gate.Risk;
import io.arangomcp.gate.Scope;
import io.arangomcp.gate.SharedArgument;
import io.arangomcp.gate.Tool;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.Range;
import org.jspecify.annotations.Nullable;

/** Any read-only AQL, a page at a time. */
public final class ReadAqlQuery {
  record Arguments(
      @Doc("Read-only AQL. Omit when giving a cursor.") @Nullable String aqlQuery,
      @Doc("Values for @name; collections for @@name go under \"@name\".")
          @Nullable ObjectNode bindVars,
      @Doc("From the previous page, to get the next.") @Nullable String cursor,
      @Doc("Most rows a page.") @Default("100") @Range(min = 1, max = 1000) int limit,
      @Doc("Show long numeric arrays (embeddings) in full.") @Default("false")
          boolean includeVectors) {}

  private ReadAqlQuery() {}

  public static Tool<?> tool(PagedResults pages) {
    return Tool.named("read-aql-query", Arguments.class)
        .purpose(
            "Run read-only AQL: filters, joins, aggregates, traversals, search. Use it to answer questions about the data, after describe-schema."
                + " Pass values as bind_vars. A page has at most 40 KB; if has_more, call again with its cursor.")
        .policy(Category.AQL, Operation.READ, Risk.LOW, Scope.DATABASE, LimitClass.QUERY)
        .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID)
        .runs((call, arguments) -> page(pages, call.database(), arguments).toJson());
  }

  private static Page page(PagedResults pages, Database database, Arguments arguments) {
    ObjectNode asked =
        Json.object("aql_query", arguments.aqlQuery(), "bind_vars", arguments.bindVars());
    if (arguments.cursor() != null) {
      return pages.next(database, arguments.cursor(), asked);
    }
    if (arguments.aqlQuery() == null) {
      throw Failure.ofArguments("Give aql_query to start a query, or cursor to go on with one.");
    }
    Query query = Query.of(arguments.aqlQuery(), arguments.bindVars());
    Classification classification = database.classify(query);
    classification.requireRead();
    classification.requireUserCollections();
    return pages.first(
        database, query, new Page.Format(arguments.limit(), arguments.includeVectors(), asked));
  }
}
