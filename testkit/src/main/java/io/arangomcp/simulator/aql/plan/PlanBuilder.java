package io.arangomcp.simulator.aql.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeJson;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * Turns statements into plan nodes, leaving out what an index or a loop's own filter takes over.
 */
final class PlanBuilder {
  private record Scan(Access access, ObjectNode node, List<Node> absorbed) {}

  private final PlanNodes nodes;
  private final LoopNodes loops;
  private final Optimizer optimizer;
  private final Rules rules;
  private final QueryContext context;

  PlanBuilder(PlanNodes nodes, Optimizer optimizer, QueryContext context) {
    this.nodes = nodes;
    this.loops = new LoopNodes(nodes, context);
    this.optimizer = optimizer;
    this.rules = optimizer.rules();
    this.context = context;
  }

  void add(Node block) {
    List<Scan> scans = new ArrayList<>();
    for (Node statement : block.children()) {
      switch (statement.type()) {
        case FOR, FOR_VIEW -> loop(statement, scans);
        case TRAVERSAL, SHORTEST_PATH, ENUMERATE_PATHS -> {
          nodes.after(statement);
          loops.graph(statement);
        }
        case LET -> let(statement);
        case FILTER -> filter(statement, scans);
        case SORT -> sort(statement, scans);
        case LIMIT -> {
          nodes.after(statement);
          nodes
              .add("LimitNode")
              .put("offset", statement.child(0).value().asLong())
              .put("limit", statement.child(1).value().asLong())
              .put("fullCount", context.options().path("fullCount").asBoolean());
        }
        case COLLECT -> collect(statement, block.child(block.children().indexOf(statement) + 1));
        case WINDOW -> {
          ArrayNode aggregates = aggregates(statement.child(2));
          nodes.add("WindowNode").set("aggregates", aggregates);
        }
        case INSERT, UPDATE, REPLACE, REMOVE, UPSERT -> write(statement);
        case RETURN -> returning(statement.child(0), block.is(NodeType.ROOT));
        default -> {}
      }
    }
  }

  private void loop(Node loop, List<Scan> scans) {
    Node source = loop.child(1);
    ObjectNode input =
        source.is(NodeType.COLLECTION) || source.is(NodeType.VIEW) ? null : nodes.input(source);
    nodes.after(loop);
    if (input != null) {
      loops.list(loop, input);
    } else if (source.is(NodeType.VIEW)) {
      loops.view(loop);
    } else {
      scans.add(
          new Scan(
              optimizer.access(loop),
              loops.collection(loop, optimizer.access(loop)),
              new ArrayList<>()));
    }
  }

  private void let(Node let) {
    if (!let.child(1).is(NodeType.SUBQUERY)) {
      nodes.after(let);
      nodes.calculate(let.child(1), let.child(0).variable());
      return;
    }
    rules.apply("splice-subqueries");
    nodes.add("SubqueryStartNode").set("subqueryOutVariable", nodes.use(let.child(0).variable()));
    add(let.child(1));
    Node last = let.child(1).children().getLast();
    JsonNode result =
        last.is(NodeType.RETURN)
            ? nodes.entries().removeLast().json().path("inVariable")
            : Values.NULL;
    nodes.after(let);
    ObjectNode end =
        nodes.add("SubqueryEndNode").set("outVariable", nodes.use(let.child(0).variable()));
    if (!result.isNull()) {
      end.set("inVariable", result);
    }
  }

  private void filter(Node filter, List<Scan> scans) {
    Node condition = filter.child(0);
    for (Scan scan : scans) {
      LoopOutlook loop = scan.access().loop();
      if (!loop.following().contains(filter)) {
        continue;
      }
      List<Node> open = new ArrayList<>(loop.parts(filter.withChild(0, condition)));
      if (!Collections.disjoint(open, scan.access().served())
          && rules.apply("remove-filter-covered-by-index")) {
        open.removeAll(scan.access().served());
        condition = Node.allOf(open);
      }
      if (!open.isEmpty()
          && open.stream().allMatch(loop::isLocal)
          && rules.apply("move-filters-into-enumerate")) {
        scan.absorbed().addAll(open);
        scan.node().set("filter", NodeJson.verbose(Node.allOf(scan.absorbed())));
        open.clear();
      }
      if (open.isEmpty()) {
        nodes.skip(2);
        nodes.filteredBy(scan.node(), filter);
        return;
      }
    }
    if (!condition.is(NodeType.VALUE)) {
      ObjectNode input = nodes.input(condition);
      nodes.after(filter);
      nodes.add("FilterNode").set("inVariable", input);
    } else if (!Values.truth(condition.value())) {
      nodes.after(filter);
      nodes.add("NoResultsNode", 0, 0);
    }
  }

  private void sort(Node sort, List<Scan> scans) {
    List<Node> keys =
        sort.child(0).children().stream().filter(key -> !key.child(0).is(NodeType.VALUE)).toList();
    if (keys.isEmpty()
        || scans.stream().anyMatch(scan -> scan.access().replacedSort().equals(sort))) {
      if (!rules.allows("remove-unnecessary-calculations")) {
        keys.forEach(key -> nodes.input(key.child(0)));
      }
      nodes.skip(1);
      return;
    }
    ArrayNode elements = Values.array();
    keys.forEach(
        key ->
            elements
                .addObject()
                .put("ascending", key.child(1).value().asBoolean())
                .set("inVariable", nodes.input(key.child(0))));
    nodes.after(sort);
    sortNode(elements);
  }

  private void sortNode(ArrayNode elements) {
    nodes
        .add("SortNode", 1, 2)
        .put("stable", false)
        .put("limit", 0)
        .put("strategy", "standard")
        .set("elements", elements);
  }

  private void collect(Node collect, Node next) {
    ArrayNode groups = Values.array();
    collect
        .child(1)
        .children()
        .forEach(
            group ->
                groups
                    .addObject()
                    .<ObjectNode>set("inVariable", nodes.input(group.child(1)))
                    .set("outVariable", nodes.use(group.child(0).variable())));
    ArrayNode aggregates = aggregates(collect.child(2));
    nodes.after(collect);
    ObjectNode node = collectNode(groups, aggregates, groups.isEmpty() ? "sorted" : "hash");
    collect.declared().forEach(into -> node.set("outVariable", nodes.use(into)));
    // Groups come out in order, unless the query asks for another.
    if (!groups.isEmpty() && !next.is(NodeType.SORT)) {
      sortNode(
          Values.array(
              groups
                  .valueStream()
                  .map(
                      group ->
                          Values.object()
                              .put("ascending", true)
                              .set("inVariable", group.path("outVariable")))));
    }
  }

  private ObjectNode collectNode(ArrayNode groups, ArrayNode aggregates, String method) {
    ObjectNode node =
        nodes.add("CollectNode").<ObjectNode>set("groups", groups).set("aggregates", aggregates);
    node.putObject("collectOptions").put("method", method);
    return node;
  }

  private ArrayNode aggregates(Node aggregations) {
    ArrayNode all = Values.array();
    for (Node assignment : aggregations.child(0).children()) {
      ObjectNode aggregate =
          all.addObject()
              .put("type", assignment.child(1).name())
              .set("outVariable", nodes.use(assignment.child(0).variable()));
      assignment
          .child(1)
          .arguments()
          .forEach(argument -> aggregate.set("inVariable", nodes.input(argument)));
    }
    return all;
  }

  private void write(Node write) {
    List<String> names =
        switch (write.type()) {
          case INSERT, REMOVE -> List.of("inVariable");
          case UPSERT -> List.of("inDocVariable", "insertVariable", "updateVariable");
          default ->
              write.child(3).isPresent()
                  ? List.of("inDocVariable", "inKeyVariable")
                  : List.of("inDocVariable");
        };
    ObjectNode inputs = Values.object();
    for (int i = 0; i < names.size(); i++) {
      inputs.set(names.get(i), nodes.input(write.child(2 + i)));
    }
    nodes.after(write);
    String verb = write.type().name();
    ObjectNode node =
        nodes
            .add(verb.charAt(0) + verb.substring(1).toLowerCase(Locale.ROOT) + "Node")
            .setAll(inputs);
    LoopNodes.inCollection(node, write.child(1).name())
        .set(
            "modificationFlags",
            write.child(0).isPresent() ? write.child(0).value() : Values.object());
  }

  private void returning(Node expression, boolean topLevel) {
    ObjectNode input =
        nodes.input(expression.is(NodeType.DISTINCT) ? expression.child(0) : expression);
    if (expression.is(NodeType.DISTINCT)) {
      ObjectNode group = Values.object().set("inVariable", input);
      input = nodes.use(nodes.temporary());
      collectNode(
          Values.array().add(group.<ObjectNode>set("outVariable", input)),
          Values.array(),
          "distinct");
    }
    nodes.add("ReturnNode").put("count", topLevel).set("inVariable", input);
  }
}
