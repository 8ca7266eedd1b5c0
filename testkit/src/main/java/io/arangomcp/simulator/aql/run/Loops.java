package io.arangomcp.simulator.aql.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.plan.Access;
import io.arangomcp.simulator.aql.plan.IndexLookup;
import io.arangomcp.simulator.aql.plan.Optimizer;
import io.arangomcp.simulator.aql.plan.VectorSearch;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.syntax.Variable;
import io.arangomcp.simulator.aql.value.Source;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import io.arangomcp.simulator.search.Found;
import io.arangomcp.simulator.search.View;
import io.arangomcp.simulator.search.ViewIndex;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** FOR over a range, an array, a collection or a View. */
final class Loops {
  private final Optimizer optimizer;
  private final Evaluator evaluator;
  private final QueryContext context;
  private final Map<Variable, ViewIndex> views = new HashMap<>();

  Loops(Optimizer optimizer, Evaluator evaluator, QueryContext context) {
    this.optimizer = optimizer;
    this.evaluator = evaluator;
    this.context = context;
  }

  Source<Row> rows(Node loop, Row row) {
    Node source = loop.child(1);
    Function<JsonNode, Row> bind = value -> row.with(loop.child(0).variable(), value);
    return switch (source.type()) {
      case COLLECTION -> {
        Access access = optimizer.access(loop);
        if (access.vector().isPresent()) {
          yield nearest(loop, access.vector().get(), row);
        }
        if (access.inverted().isPresent()) {
          yield counted(
              "scannedIndex",
              find(loop, access.inverted().get(), Node.allOf(access.served()), row)
                  .map(found -> bind.apply(found.document())));
        }
        yield access.lookups().isEmpty()
            ? counted("scannedFull", Source.of(context.data().scan(source.name())).map(bind))
            : indexed(source.name(), access, row, bind);
      }
      case VIEW -> search(loop, row);
      case RANGE ->
          range(
                  Values.integer(evaluator.value(source.child(0), row)),
                  Values.integer(evaluator.value(source.child(1), row)))
              .map(bind);
      default -> elements(evaluator.value(source, row)).map(bind);
    };
  }

  private static Source<JsonNode> range(long from, long to) {
    LongStream numbers =
        from <= to ? LongStream.rangeClosed(from, to) : LongStream.rangeClosed(-from, -to);
    Iterator<Long> iterator = numbers.iterator();
    return () ->
        iterator.hasNext() ? Values.of(from <= to ? iterator.next() : -iterator.next()) : null;
  }

  private static Source<JsonNode> elements(JsonNode array) {
    if (!array.isArray()) {
      throw ErrorCode.QUERY_ARRAY_EXPECTED.withMessage(
          "collection or array expected as operand to FOR loop; you provided a value of type '"
              + Values.typeName(array)
              + "'");
    }
    return Source.of(array);
  }

  /** What the indexes would yield, in their order. Only keys and edges are really looked up. */
  private Source<Row> indexed(
      String collection, Access access, Row row, Function<JsonNode, Row> bind) {
    context.count("cursorsCreated", 1);
    List<JsonNode> documents = new ArrayList<>();
    for (JsonNode document : candidates(collection, access, row)) {
      context.data().checkAlive();
      if (access.served().stream()
          .allMatch(condition -> evaluator.test(condition, bind.apply(document)))) {
        documents.add(document);
      }
    }
    List<String> fields = Json.strings(access.lookups().getFirst().index().path("fields"));
    documents.sort(
        Comparator.comparing(
            document ->
                Values.array(
                    fields.stream().map(field -> document.at("/" + field.replace('.', '/')))),
            ValueOrder::compare));
    return counted("documentLookups", counted("scannedIndex", Source.of(documents).map(bind)));
  }

  private Iterable<JsonNode> candidates(String collection, Access access, Row row) {
    IndexLookup lookup = access.lookups().getFirst();
    if (access.lookups().size() == 1 && lookup.fixedFields() > 0) {
      IndexLookup.Comparison first = lookup.comparisons().getFirst();
      JsonNode operand = evaluator.value(first.operand(), row);
      if (first.operator() == NodeType.IN && first.path().equals("_key")) {
        return operand
            .valueStream()
            .map(JsonNode::asText)
            .distinct()
            .flatMap(key -> context.data().document(collection, key).stream())
            .toList();
      }
      String wanted = operand.asText();
      if (first.operator() == NodeType.EQUAL && first.path().equals("_key")) {
        return context.data().document(collection, wanted).stream().toList();
      }
      if (first.operator() == NodeType.EQUAL
          && lookup.index().path("type").asText().equals("edge")) {
        return context.data().edges(collection, first.path(), wanted);
      }
    }
    return context.data().scan(collection);
  }

  private Source<Row> nearest(Node loop, VectorSearch search, Row row) {
    JsonNode wanted = evaluator.value(search.wanted(), row);
    if (!search.fits(wanted)) {
      throw ErrorCode.QUERY_FUNCTION_ARGUMENT_TYPE_MISMATCH.withMessage(
          "the query vector must be an array of "
              + search.index().at("/params/dimension")
              + " numbers");
    }
    Variable variable = loop.child(0).variable();
    Row measuring =
        row.withFunctions(
            (call, later) ->
                call.equals(search.call())
                    ? Optional.of(search.measure(evaluator.value(search.stored(), later), wanted))
                    : Optional.empty());
    return counted(
        "scannedIndex",
        Source.of(context.data().scan(loop.child(1).name()))
            .map(document -> measuring.with(variable, document))
            .filter(candidate -> search.fits(evaluator.value(search.stored(), candidate))));
  }

  private Source<Row> search(Node loop, Row row) {
    Variable variable = loop.child(0).variable();
    Node condition =
        loop.is(NodeType.FOR_VIEW) ? loop.child(2).child(0) : Node.constant(Values.of(true));
    return counted(
        "scannedIndex",
        find(loop, View.named(loop.child(1).name(), context.data()), condition, row)
            .map(
                found ->
                    row.withFunctions(scorers(variable, found)).with(variable, found.document())));
  }

  private Source<Found> find(Node loop, View view, Node condition, Row row) {
    Variable variable = loop.child(0).variable();
    ViewIndex index =
        views.computeIfAbsent(
            variable, _ -> new ViewIndex(view, loop.children().getLast().value(), context));
    return Source.of(index.search(condition, variable, operand -> evaluator.value(operand, row)));
  }

  private Row.LoopFunctions scorers(Variable document, Found found) {
    return (call, row) -> {
      if (!call.arguments().getFirst().refersTo(document)) {
        return Optional.empty();
      }
      Stream<JsonNode> arguments =
          call.arguments().stream().skip(1).map(argument -> evaluator.value(argument, row));
      return Optional.of(found.apply(call.name(), Values.array(arguments)));
    };
  }

  private Source<Row> counted(String counter, Source<Row> rows) {
    return rows.map(
        row -> {
          context.count(counter, 1);
          return row;
        });
  }
}
