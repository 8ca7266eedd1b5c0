package io.arangomcp.tools.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The union of a vector search and a text search. Each leg's scores are scaled to run from 0 to 1
 * before they are weighted: the vector leg's from its farthest hit to its nearest, which holds
 * under every metric, and BM25 from no match to the best.
 */
public final class HybridSearch {
  private static final int CANDIDATES_PER_RESULT = 3;

  record Arguments(
      CollectionName collectionName,
      String vectorField,
      List<Double> queryVector,
      @Doc("A view that indexes text_field.") String viewName,
      String textField,
      @Doc("Any of its words may match. Empty for a plain vector search.") String textQuery,
      @Doc(VectorSearch.METRIC) @OneOf({"cosine", "l2", "innerProduct"}) @Default("cosine")
          String metric,
      @Range(min = 1, max = 10_000) @Default("10") int limit,
      @Default("text_en") String textAnalyzer,
      @Range(min = 0, max = 1) @Default("0.7") double vectorWeight,
      @Range(min = 0, max = 1) @Default("0.3") double textWeight,
      @Doc(VectorSearch.PROBES) @Range(min = 1) @Nullable Integer nProbe,
      @Doc(VectorSearch.FIELDS) @Nullable List<String> returnFields) {
    VectorSearch.Arguments vectorLeg() {
      return new VectorSearch.Arguments(
          collectionName,
          vectorField,
          queryVector,
          metric,
          limit,
          nProbe,
          returnFields,
          null,
          true);
    }
  }

  public static final Tool<?> TOOL =
      Tool.named("hybrid-search", Arguments.class)
          .purpose(
              "Rank documents by nearness to a vector and by BM25 on a text field together. A document that either finds can be returned.")
          .policy(Category.SEARCH, Effect.READ, Risk.LOW, Reach.DATABASE, LimitClass.QUERY)
          .takes(SharedArgument.DATABASE_NAME)
          .standsFor(VectorSearch.TOOL.name())
          .pages("results")
          .runs(HybridSearch::run);

  private HybridSearch() {}

  private static JsonNode run(Call call, Arguments arguments) {
    VectorSearch.Arguments vectorLeg = arguments.vectorLeg();
    if (arguments.textQuery().isBlank()
        || arguments.textField().isEmpty()
        || arguments.viewName().isEmpty()) {
      return VectorSearch.run(call, vectorLeg);
    }
    if (arguments.vectorWeight() + arguments.textWeight() == 0) {
      throw Failure.ofTool("vector_weight and text_weight are both 0, so nothing would rank.");
    }
    VectorIndex index = VectorSearch.index(call.database(), vectorLeg);
    ObjectNode bindVars = Json.object();
    String text =
        query(
            VectorSearch.nearest(index, vectorLeg, "", false, bindVars),
            WordSearch.hits(
                new SearchView(call.database(), arguments.viewName()),
                arguments.collectionName(),
                List.of(arguments.textField()),
                arguments.textAnalyzer(),
                "",
                bindVars),
            VectorSearch.projection(vectorLeg, bindVars));
    Query query =
        Query.of(text, bindVars)
            .bind("@view", arguments.viewName())
            .bind("text", arguments.textQuery())
            .bind("candidates", CANDIDATES_PER_RESULT * arguments.limit())
            .bind("vector_weight", arguments.vectorWeight())
            .bind("text_weight", arguments.textWeight());
    return VectorSearch.answer(call, vectorLeg, query)
        .put("vector_weight", arguments.vectorWeight())
        .put("text_weight", arguments.textWeight());
  }

  private static String query(String nearest, String words, String row) {
    return """
      LET near = (%s LIMIT @candidates RETURN {id: doc._key, score: similarity})
      %sLET legs = [{name: "vector", weight: @vector_weight, method: "LINEAR", hits: near},
        {name: "text", weight: @text_weight, method: "OF_BEST", hits: worded}]%s\
      FOR hit IN fused
        SORT hit.score DESC, hit.by.vector.share DESC, hit.by.text.share DESC, hit.id
        LIMIT @limit
        FOR doc IN @@collection FILTER doc._key == hit.id
          RETURN MERGE(%s, {vec_score: hit.by.vector.score, text_score: hit.by.text.score, combined_score: hit.score})\
      """
        .formatted(nearest, words, RankFusion.AQL, row);
  }
}
