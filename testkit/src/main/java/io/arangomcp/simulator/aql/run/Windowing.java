package io.arangomcp.simulator.aql.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.value.Dates;
import io.arangomcp.simulator.aql.value.Source;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** WINDOW, over neighbouring rows or over a range of values. */
record Windowing(Node window, Evaluator evaluator, QueryContext context) {
  private record Placed(Row row, JsonNode position) {}

  Source<Row> apply(List<Row> rows) {
    List<Placed> placed =
        IntStream.range(0, rows.size())
            .mapToObj(
                i ->
                    new Placed(
                        rows.get(i),
                        window.child(1).isPresent()
                            ? evaluator.value(window.child(1), rows.get(i))
                            : Values.of(i)))
            .sorted(Comparator.comparing(Placed::position, ValueOrder::compare))
            .toList();
    return Source.of(placed)
        .map(
            current -> {
              double from = edge(current.position(), "preceding", -1);
              double to = edge(current.position(), "following", 1);
              List<Row> inside =
                  placed.stream()
                      .filter(
                          other ->
                              measure(other.position()) >= from && measure(other.position()) <= to)
                      .map(Placed::row)
                      .toList();
              Row row = current.row();
              for (Node assignment : window.child(2).child(0).children()) {
                Aggregate aggregate = new Aggregate(assignment, evaluator, context);
                inside.forEach(aggregate::add);
                row = aggregate.finish(row);
              }
              return row;
            });
  }

  private static double measure(JsonNode position) {
    return position.isNumber() ? position.asDouble() : (double) date(position).toEpochMilli();
  }

  private static Instant date(JsonNode position) {
    return Dates.parse(position)
        .orElseThrow(
            () ->
                SimulatedError.notImplemented(
                    "a WINDOW over values that are neither numbers nor dates"));
  }

  private double edge(JsonNode position, String side, int sign) {
    JsonNode reach = window.child(0).value().path(side);
    if (!reach.isTextual()) {
      return measure(position) + sign * reach.asDouble();
    }
    if (reach.asText().equals("unbounded") || reach.asText().equals("inf")) {
      return sign * Double.POSITIVE_INFINITY;
    }
    return (double)
        Dates.shift(date(position).atZone(ZoneOffset.UTC), reach.asText(), sign)
            .orElseThrow(
                () ->
                    ErrorCode.BAD_PARAMETER.withMessage(
                        "WINDOW range spec is invalid; bounds must be numbers or ISO 8601 durations"))
            .toInstant()
            .toEpochMilli();
  }
}
