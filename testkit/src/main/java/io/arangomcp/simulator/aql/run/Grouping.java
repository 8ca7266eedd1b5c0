package io.arangomcp.simulator.aql.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.value.Source;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** COLLECT. Groups come out in the order of their keys. */
final class Grouping {
  private final Node collect;
  private final Evaluator evaluator;
  private final QueryContext context;
  private final Map<JsonNode, Group> groups = new TreeMap<>(ValueOrder::compare);
  private long held;

  private record Group(List<Aggregate> aggregates, ArrayNode members) {}

  Grouping(Node collect, Evaluator evaluator, QueryContext context) {
    this.collect = collect;
    this.evaluator = evaluator;
    this.context = context;
  }

  Source<Row> apply(Source<Row> rows, Supplier<Row> base) {
    return Source.deferred(
        () -> {
          if (collect.child(1).children().isEmpty()) {
            group(Values.array());
          }
          rows.forEach(this::add);
          context.release(held);
          return Source.of(groups.entrySet())
              .map(group -> output(base.get(), group.getKey(), group.getValue()));
        });
  }

  private Group group(JsonNode key) {
    return groups.computeIfAbsent(
        key,
        _ -> {
          held += context.hold(key);
          return new Group(
              collect.child(2).child(0).children().stream()
                  .map(assignment -> new Aggregate(assignment, evaluator, context))
                  .toList(),
              Values.array());
        });
  }

  private void add(Row row) {
    Group group =
        group(
            Values.array(
                collect.child(1).children().stream()
                    .map(key -> evaluator.value(key.child(1), row))));
    group.aggregates().forEach(aggregate -> aggregate.add(row));
    if (collect.child(3).isPresent()) {
      JsonNode member = member(row);
      held += context.hold(member);
      group.members().add(member);
    }
  }

  private JsonNode member(Row row) {
    if (collect.child(4).isPresent()) {
      return evaluator.value(collect.child(4), row);
    }
    if (!collect.child(5).isPresent()) {
      return row.grouped();
    }
    ObjectNode kept = Values.object();
    collect
        .child(5)
        .children()
        .forEach(reference -> kept.set(reference.name(), row.get(reference.variable())));
    return kept;
  }

  private Row output(Row base, JsonNode key, Group group) {
    Row row =
        base.with(
            collect.child(1).children().stream()
                .map(assignment -> assignment.child(0).variable())
                .toList(),
            key::get);
    for (Aggregate aggregate : group.aggregates()) {
      row = aggregate.finish(row);
    }
    return row.with(collect.declared(), _ -> group.members());
  }
}
