package io.arangomcp.simulator.aql.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.BoundQuery;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.graph.Graph;
import io.arangomcp.simulator.aql.graph.GraphClause;
import io.arangomcp.simulator.aql.graph.PathSearch;
import io.arangomcp.simulator.aql.graph.Traversal;
import io.arangomcp.simulator.aql.graph.Walk;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.value.Source;
import io.arangomcp.simulator.aql.value.Values;
import java.util.List;
import java.util.Optional;

/** Binds what a traversal or path search finds to the loop's variables. */
final class GraphLoop {
  private final Node statement;
  private final Evaluator evaluator;
  private final QueryContext context;
  private final GraphClause clause;
  private final Graph graph;

  GraphLoop(Node statement, BoundQuery query, Evaluator evaluator, QueryContext context) {
    this.statement = statement;
    this.evaluator = evaluator;
    this.context = context;
    this.clause = GraphClause.of(statement, context);
    this.graph = new Graph(clause, query.collections(), context);
  }

  Source<Row> rows(Row row) {
    List<String> ends =
        clause.ends().stream()
            .flatMap(end -> vertexId(evaluator.value(end, row)).stream())
            .toList();
    if (ends.size() < clause.ends().size()) {
      String operation = statement.is(NodeType.TRAVERSAL) ? "traversal" : "Shortest Path";
      context.warn(
          ErrorCode.BAD_PARAMETER.withMessage(
              "Invalid input for "
                  + operation
                  + ": Only id strings or objects with _id are allowed"));
      return () -> null;
    }
    if (statement.is(NodeType.TRAVERSAL)) {
      return new Traversal(graph, clause, context)
          .from(
              ends.getFirst(),
              path ->
                  statement.child(3).isPresent()
                      && evaluator.test(statement.child(3), bind(row, path)))
          .map(path -> bind(row, path));
    }
    PathSearch search = new PathSearch(graph, context, ends.getFirst(), ends.getLast());
    if (statement.is(NodeType.SHORTEST_PATH)) {
      return Source.of(search.shortest().map(Walk::prefixes).orElse(List.of()))
          .map(path -> bind(row, path));
    }
    Source<Walk> paths =
        switch (statement.name()) {
          case "K_PATHS" -> search.within(clause.minDepth(), clause.maxDepth());
          case "ALL_SHORTEST_PATHS" -> search.allShortest();
          default -> search.byRisingWeight();
        };
    return paths.map(
        path ->
            row.with(
                statement.declared(),
                _ ->
                    statement.name().equals("K_SHORTEST_PATHS")
                        ? graph.describe(path).set("weight", Values.of(path.weight()))
                        : graph.describe(path)));
  }

  private static Optional<String> vertexId(JsonNode vertex) {
    return Optional.of((vertex.isObject() ? vertex.path("_id") : vertex).asText())
        .filter(id -> id.contains("/"));
  }

  private Row bind(Row row, Walk path) {
    return row.with(
        statement.declared(),
        index ->
            switch (index) {
              case 0 -> graph.vertex(path.vertex());
              case 1 -> path.edge();
              default ->
                  clause.order().equals("weighted")
                      ? graph
                          .describe(path)
                          .set(
                              "weights",
                              Values.array(
                                  path.prefixes().stream()
                                      .map(prefix -> Values.of(prefix.weight()))))
                      : graph.describe(path);
            });
  }
}
