package io.arangomcp.simulator.aql;

import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import java.util.List;

/** OPTIONS must be constant, and an attribute that the operation does not know earns a warning. */
final class OptionChecks {
  private static final String WRITE =
      "waitForSync ignoreErrors keepNull mergeObjects exclusive ignoreRevs refillIndexCaches versionAttribute overwriteMode";
  private static final String HINT = "indexHint forceIndexHint disableIndex useCache";
  private static final String PATH =
      "weightAttribute defaultWeight edgeCollections vertexCollections useCache indexHint";

  private OptionChecks() {}

  static void check(Node statement, QueryContext context) {
    boolean before4 = context.majorVersion() < 4;
    switch (statement.type()) {
      case INSERT, UPDATE, REPLACE, REMOVE ->
          check(statement, 0, WRITE + (before4 ? " overwrite" : ""), context);
      case UPSERT -> check(statement, 0, WRITE + " readOwnWrites " + HINT, context);
      case COLLECT ->
          check(statement, 0, "method disableIndex aggregateIntoExpressionOnDBServers", context);
      case WINDOW -> check(statement, 0, "preceding following", context);
      case FOR ->
          check(
              statement,
              2,
              HINT
                  + " maxProjections lookahead waitForSync collections conditionOptimization countApproximate parallelism",
              context);
      case FOR_VIEW ->
          check(
              statement,
              3,
              "collections conditionOptimization countApproximate parallelism waitForSync noMaterialization filterOptimization",
              context);
      case TRAVERSAL ->
          check(
              statement,
              4,
              PATH
                  + " order uniqueVertices uniqueEdges parallelism maxProjections"
                  + (before4 ? " bfs" : ""),
              context);
      case SHORTEST_PATH -> check(statement, 4, PATH, context);
      case ENUMERATE_PATHS -> check(statement, 5, PATH, context);
      default -> {}
    }
  }

  private static void check(Node statement, int position, String known, QueryContext context) {
    Node options = statement.child(position);
    if (options.isPresent() && !options.is(NodeType.VALUE)) {
      throw ErrorCode.QUERY_COMPILE_TIME_OPTIONS.error();
    }
    options
        .value()
        .forEachEntry(
            (name, _) -> {
              if (!List.of(known.split(" ", -1)).contains(name)) {
                context.warn(
                    ErrorCode.QUERY_INVALID_OPTIONS_ATTRIBUTE.withMessage(
                        "in %s statement: usage of unknown OPTIONS attribute '%s'"
                            .formatted(statement.type(), name)));
              }
            });
  }
}
