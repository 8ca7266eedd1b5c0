package io.arangomcp.tools.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.aql.QueryResult;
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
import io.arangomcp.tools.DocumentFilter;
import io.arangomcp.tools.FieldPath;
import io.arangomcp.tools.Shapes;
import io.arangomcp.tools.UnknownFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The documents nearest to a vector, by a vector index. */
public final class VectorSearch {
  static final String METRIC = "The metric of the index.";
  static final String PROBES =
      "How many of the index's lists to search. More is slower, and misses less.";
  static final String FIELDS =
      "Top-level fields to return. Omit for whole documents, with their long vectors.";

  record Arguments(
      CollectionName collectionName,
      String vectorField,
      List<Double> queryVector,
      @Doc(METRIC) @OneOf({"cosine", "l2", "innerProduct"}) @Default("cosine") String metric,
      @Range(min = 1, max = 10_000) @Default("10") int limit,
      @Doc(PROBES) @Range(min = 1) @Nullable Integer nProbe,
      @Doc(FIELDS) @Nullable List<String> returnFields,
      @Doc("{field: value} that results must equal, applied before ranking.")
          @Nullable ObjectNode filters,
      @Default("true") boolean includeSimilarity) {}

  public static final Tool<?> TOOL =
      Tool.named("vector-search", Arguments.class)
          .purpose(
              "Find the documents nearest to a vector, nearest first, by the field's vector index. Under l2, similarity is a distance. embed-text makes a vector.")
          .policy(Category.SEARCH, Effect.READ, Risk.LOW, Reach.DATABASE, LimitClass.QUERY)
          .takes(SharedArgument.DATABASE_NAME)
          .pages("results")
          .runs(VectorSearch::run);

  private VectorSearch() {}

  static ObjectNode run(Call call, Arguments arguments) {
    DocumentFilter filter = DocumentFilter.of("doc", arguments.filters());
    boolean filtered = !filter.clause().isEmpty();
    VectorIndex index = index(call.database(), arguments);
    boolean scan = filtered && !VectorIndex.takesFilters(call.database());
    ObjectNode bindVars = Json.object();
    String row = projection(arguments, bindVars);
    String text =
        "%s LIMIT @limit RETURN %s"
            .formatted(
                nearest(index, arguments, filter.clause(), scan, bindVars),
                arguments.includeSimilarity() ? "MERGE(" + row + ", {similarity})" : row);
    ObjectNode data = answer(call, arguments, filter.bind(Query.of(text, bindVars)));
    if (scan) {
      data.put(
          "note",
          "Before ArangoDB 3.12.6 a vector index takes no filter, so every matching document was compared.");
    } else if (data.path("count").asInt() < Math.min(arguments.limit(), call.rowLimit())
        && index.description().at("/params/nLists").asInt() != 1) {
      data.put(
          "note", "The index searches only its nearest lists; a higher n_probe may find more.");
    }
    return UnknownFields.noting(
        data, call.database(), () -> List.of(arguments.collectionName()), arguments.filters());
  }

  /** The index to search, which fits the call's metric and vector. */
  static VectorIndex index(Database database, Arguments arguments) {
    CollectionName collection = arguments.collectionName();
    String field = String.join(".", FieldPath.parse(arguments.vectorField()).names());
    List<VectorIndex> indexes = VectorIndex.on(database, collection, field);
    if (indexes.isEmpty()) {
      throw Failure.ofTool(
          "Collection %s has no vector index on %s. list-indexes shows what it has, and create-index makes one."
              .formatted(Json.quote(collection), Json.quote(field)));
    }
    VectorIndex index =
        indexes.stream()
            .filter(found -> found.metric() == Metric.named(arguments.metric()))
            .findFirst()
            .orElseThrow(
                () ->
                    Failure.ofTool(
                        "The vector index on %s has the metric %s, not %s. Give that as metric."
                            .formatted(
                                Json.quote(field),
                                indexes.getFirst().metric().wireName(),
                                arguments.metric())));
    index.requireSearchable(Json.array(arguments.queryVector()));
    return index;
  }

  /** AQL for a loop that gives {@code doc} and its {@code similarity}, nearest first. */
  static String nearest(
      VectorIndex index, Arguments arguments, String filter, boolean scan, ObjectNode bindVars) {
    bindVars.put("@collection", arguments.collectionName().toString());
    bindVars.set("vector", Json.array(arguments.queryVector()));
    String stored = FieldPath.parse(arguments.vectorField()).aql("doc", "vector_field", bindVars);
    return ("FOR doc IN @@collection " + filter).strip()
        + " "
        + index.ranking(stored, arguments.nProbe(), scan);
  }

  /** AQL for what is returned of {@code doc}. */
  static String projection(Arguments arguments, ObjectNode bindVars) {
    List<String> fields = arguments.returnFields();
    if (fields == null || fields.isEmpty()) {
      return "doc";
    }
    bindVars.set("fields", Json.array(fields).add("_key").add("_id"));
    return "KEEP(doc, @fields)";
  }

  /** Runs a query that ends in {@code LIMIT @limit}. */
  static ObjectNode answer(Call call, Arguments arguments, Query query) {
    QueryResult result =
        call.database().aql().check(query.bind("limit", arguments.limit())).read(call.rowLimit());
    if (result.isCut()) {
      call.truncated(result.count());
    }
    JsonNode rows = result.rows();
    return Shapes.withWarnings(
        Json.object(
            "results", rows,
            "count", rows.size(),
            "metric", arguments.metric(),
            "limit", arguments.limit(),
            "aql_generated", query.text()),
        result.extra());
  }
}
