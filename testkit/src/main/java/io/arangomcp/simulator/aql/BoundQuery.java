package io.arangomcp.simulator.aql;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.function.Functions;
import io.arangomcp.simulator.aql.graph.GraphClause;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.syntax.ParsedQuery;
import io.arangomcp.simulator.aql.value.Values;
import io.arangomcp.simulator.search.View;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** A query that has its bind values and has passed ArangoDB's checks. */
public final class BoundQuery {
  private final Node root;
  private final QueryContext context;
  private final Set<String> read = new LinkedHashSet<>();
  private final Set<String> written = new LinkedHashSet<>();
  private final Set<String> exclusive = new LinkedHashSet<>();
  private final Map<String, Integer> firstDepth = new HashMap<>();
  private boolean readsByName;

  BoundQuery(ParsedQuery parsed, JsonNode bindVars, QueryContext context) {
    this.context = context;
    this.root = Binder.bind(parsed, bindVars, context);
    check(root, 0);
  }

  public Node root() {
    return root;
  }

  public Set<String> written() {
    return written;
  }

  public Set<String> exclusive() {
    return exclusive;
  }

  /** Every collection that the query names, directly or through a graph or View. */
  public Set<String> collections() {
    Set<String> all = new LinkedHashSet<>(read);
    all.addAll(written);
    return all;
  }

  public boolean mayRead(String collection) {
    return readsByName || read.contains(collection);
  }

  Set<String> read() {
    return read;
  }

  private void check(Node node, int depth) {
    for (int i = 0; i < node.children().size(); i++) {
      if (node.child(i).is(NodeType.COLLECTION)
          && !node.is(NodeType.VALUE)
          && (i != 1 || !(node.type().isLoop() || node.type().isWrite()))) {
        throw ErrorCode.QUERY_COLLECTION_USED_IN_EXPRESSION.error(node.child(i).name());
      }
      if (i != 1 || !node.type().isWrite()) {
        check(node.child(i), node.is(NodeType.SUBQUERY) ? depth + 1 : depth);
      }
    }
    OptionChecks.check(node, context);
    switch (node.type()) {
      case COLLECTION -> {
        refuseIf(written.contains(node.name()), "collection '" + node.name() + "'");
        firstDepth.putIfAbsent(node.name(), depth);
        read.add(node.name());
      }
      case VIEW -> read.addAll(View.named(node.name(), context.data()).collections());
      case WITH ->
          node.child(0).children().stream()
              .map(name -> name.value().asText())
              .filter(name -> context.data().collection(name).isPresent())
              .forEach(read::add);
      case INSERT, UPDATE, REPLACE, REMOVE, UPSERT -> write(node, depth);
      case TRAVERSAL, SHORTEST_PATH, ENUMERATE_PATHS -> {
        refuseIf(!written.isEmpty(), "traversal");
        GraphClause clause = GraphClause.of(node, context);
        clause.edges().forEach(edges -> read.add(edges.collection()));
        read.addAll(clause.vertexCollections());
        readsByName = true;
      }
      case CALL -> {
        refuseIf(
            !written.isEmpty() && Functions.readsDocuments(node.name()), "function " + node.name());
        readsByName |= Functions.readsDocuments(node.name());
      }
      case LIMIT -> {
        if (!node.children().stream()
            .allMatch(
                number ->
                    number.is(NodeType.VALUE)
                        && (number.value().isNull()
                            || (number.value().isNumber() && number.value().asDouble() >= 0)))) {
          throw ErrorCode.QUERY_NUMBER_OUT_OF_RANGE.withMessage(
              "LIMIT offset/count value must be constant positive numeric values");
        }
      }
      case WINDOW -> {
        if (!written.isEmpty()) {
          throw ErrorCode.QUERY_WINDOW_AFTER_MODIFICATION.error();
        }
      }
      case FOR_VIEW -> {
        if (!node.child(1).is(NodeType.VIEW)) {
          throw ErrorCode.QUERY_PARSE.error("SEARCH condition used on non-view");
        }
      }
      default -> {}
    }
  }

  private void write(Node statement, int depth) {
    String name = context.collection(statement.child(1).name()).name();
    refuseIf(
        !written.add(name) || firstDepth.getOrDefault(name, depth) < depth,
        "collection '" + name + "'");
    if (Values.truth(statement.child(0).value().path("exclusive"))) {
      exclusive.add(name);
    }
  }

  private static void refuseIf(boolean afterModification, String culprit) {
    if (afterModification) {
      throw ErrorCode.QUERY_ACCESS_AFTER_MODIFICATION.error(culprit);
    }
  }
}
