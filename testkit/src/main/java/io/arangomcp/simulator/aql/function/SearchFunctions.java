package io.arangomcp.simulator.aql.function;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.syntax.NodeType;
import io.arangomcp.simulator.aql.value.ValueOrder;
import io.arangomcp.simulator.aql.value.Values;
import io.arangomcp.simulator.search.Analyzer;
import io.arangomcp.simulator.search.TextSimilarity;
import java.util.List;

/** The search functions as they behave outside SEARCH, where most have no meaning. */
final class SearchFunctions {
  private SearchFunctions() {}

  static void addTo(Functions table) {
    table.add(
        "TOKENS",
        1,
        2,
        call ->
            tokens(
                call.get(0),
                call.context().analyzers().get(call.has(1) ? call.text(1) : "identity")));
    table.add(
        "IN_RANGE",
        5,
        5,
        call ->
            Values.of(
                ValueOrder.holds(
                        call.require(3, JsonNode::isBoolean).asBoolean()
                            ? NodeType.AT_LEAST
                            : NodeType.GREATER,
                        call.get(0),
                        call.get(1))
                    && ValueOrder.holds(
                        call.require(4, JsonNode::isBoolean).asBoolean()
                            ? NodeType.AT_MOST
                            : NodeType.LESS,
                        call.get(0),
                        call.get(2))));
    table.add(
        "LEVENSHTEIN_DISTANCE",
        2,
        2,
        call -> Values.of(TextSimilarity.editDistance(call.text(0), call.text(1), true)));
    table.add(
        "LEVENSHTEIN_MATCH",
        3,
        6,
        call ->
            Values.of(
                TextSimilarity.editDistance(
                        call.text(0), call.text(1), !call.has(3) || call.flag(3))
                    <= call.integer(2)));
    table.add(
        "NGRAM_SIMILARITY",
        3,
        3,
        call -> {
          if (call.integer(2) < 1) {
            throw call.reject();
          }
          List<String> input = TextSimilarity.ngrams(call.string(0), call.integer(2));
          List<String> target = TextSimilarity.ngrams(call.string(1), call.integer(2));
          return Values.of(
              target.isEmpty()
                  ? (call.text(0).equals(call.text(1)) ? 1.0 : 0.0)
                  : TextSimilarity.sharedSequence(input, target));
        });
    table.add(
        "NGRAM_MATCH",
        3,
        4,
        call -> {
          Analyzer analyzer = call.context().analyzers().get(call.string(call.size() - 1));
          return Values.of(
              TextSimilarity.sharedSequence(
                      analyzer.terms(call.string(0)), analyzer.terms(call.string(1)))
                  >= (float) (call.has(3) ? call.number(2) : 0.7));
        });
    table.add(
        "MIN_MATCH",
        2,
        Functions.MANY,
        call ->
            Values.of(
                call.arguments().stream().limit(call.size() - 1L).filter(Values::truth).count()
                    >= call.integer(call.size() - 1)));
    table.add("ANALYZER BOOST", 2, 2, call -> call.get(0));
    table.add("PHRASE", 2, Functions.MANY, SearchFunctions::misplaced);
    table.add("EXISTS", 1, 3, SearchFunctions::misplaced);
    table.add("BM25", 1, 3, SearchFunctions::misplaced);
    table.add("TFIDF", 1, 2, SearchFunctions::misplaced);
    table.add("OFFSET_INFO", 2, 2, SearchFunctions::misplaced);
    table.add(
        "APPROX_NEAR_COSINE APPROX_NEAR_L2 APPROX_NEAR_INNER_PRODUCT",
        2,
        3,
        _ -> {
          throw ErrorCode.QUERY_VECTOR_SEARCH_NOT_APPLIED.error();
        });
  }

  private static JsonNode misplaced(Call call) {
    throw ErrorCode.NOT_IMPLEMENTED.withMessage(
        "ArangoSearch function '"
            + call.name()
            + "' is designed to be used only with a View's loop variable");
  }

  private static JsonNode tokens(JsonNode input, Analyzer analyzer) {
    if (input.isArray()) {
      return Values.array(input.valueStream().map(element -> tokens(element, analyzer)));
    }
    if (!input.isTextual()) {
      throw SimulatedError.notImplemented("TOKENS() of a value that is not a string");
    }
    return Values.strings(analyzer.terms(input.asText()));
  }
}
