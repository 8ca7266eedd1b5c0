package io.arangomcp.tools.knowledge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.arangomcp.access.Database;
import io.arangomcp.access.channel.DocumentView;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import io.arangomcp.config.Login;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.operations.BuiltIn;
import io.arangomcp.operations.ExactJson;
import io.arangomcp.operations.Operations;
import io.arangomcp.tools.DocumentFilter;
import io.arangomcp.tools.FieldPath;
import io.arangomcp.tools.UnknownFields;
import io.arangomcp.tools.search.SearchView;
import io.arangomcp.tools.search.VectorIndex;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a search as one operation.
 *
 * <p>A search is planned from the definitions of a view and of indexes, which are remembered so
 * that it takes a single request. They are never trusted: the operation stamps its answer with the
 * definitions as it found them, and after a new stamp, or a failure, they are read again and the
 * search is repeated.
 */
final class Retrieval {
  private static final int BAD_PARAMETER = 10;
  private static final int RESOURCE_LIMIT = 32;
  private static final Duration REMEMBERED_FOR = Duration.ofMinutes(30);

  /**
   * A leg of a search, fitted to the indexes that there are.
   *
   * @param params as {@code retrieve.js} takes them
   * @param report what the caller is told of the choices made
   */
  record LegPlan(ObjectNode params, ObjectNode report) {}

  /** The walk from what the other legs find. */
  record GraphLeg(List<String> edges, String direction, int depth) {}

  /** How many hits each leg gives, and how they are fused; {@code retrieve.js} explains each. */
  record Ranking(
      @Nullable GraphLeg graph,
      int candidates,
      int starts,
      int limit,
      String fusion,
      Map<String, Double> weights) {}

  record Search(
      @Nullable VectorLeg vector,
      @Nullable TextLeg text,
      @Nullable ObjectNode filters,
      @Nullable List<String> returnFields,
      Ranking ranking) {}

  private record Subject(Login login, Rights rights, List<String> vector, String view) {}

  private record Definitions(List<VectorIndex> indexes, @Nullable SearchView view) {}

  private record Remembered(Definitions definitions, JsonNode stamp) {}

  private final Operations operations;
  private final Lazy<Cache<Subject, Remembered>> remembered =
      new Lazy<>(
          () ->
              Caffeine.newBuilder()
                  .maximumSize(200)
                  .expireAfterWrite(REMEMBERED_FOR)
                  .executor(Runnable::run)
                  .build());

  Retrieval(Operations operations) {
    this.operations = operations;
  }

  /** The {@code results}, their {@code count}, and a report on each of the {@code legs}. */
  ObjectNode run(Call call, Search search) {
    Database database = call.database();
    VectorLeg vector = search.vector();
    TextLeg text = search.text();
    List<String> field =
        vector == null ? List.of() : List.of(vector.collection().toString(), vector.field());
    String view = text == null ? "" : text.view();
    Subject subject = new Subject(database.caller().login(), database.rights(), field, view);
    Remembered known = remembered.get().getIfPresent(subject);
    if (known != null) {
      try {
        ObjectNode found = run(call, search, known.definitions());
        if (known.stamp().equals(found.remove("stamp"))) {
          return found;
        }
      } catch (Failure e) {
        if (!Set.of(FailureCode.TOOL_ERROR, FailureCode.ARANGO).contains(e.code())
            || e.errorNumber() == ErrorNumbers.QUERY_KILLED) {
          throw e;
        }
      }
      remembered.get().invalidate(subject);
    }
    List<VectorIndex> indexes =
        vector == null ? List.of() : VectorIndex.on(database, vector.collection(), vector.field());
    SearchView definition = text == null ? null : new SearchView(database, view);
    Definitions fresh = new Definitions(indexes, definition);
    ObjectNode found = run(call, search, fresh);
    remembered.get().put(subject, new Remembered(fresh, found.remove("stamp")));
    return found;
  }

  private ObjectNode run(Call call, Search search, Definitions definitions) {
    List<ObjectNode> filter = DocumentFilter.forOperation(search.filters());
    Map<String, LegPlan> plans = new LinkedHashMap<>();
    if (search.vector() != null) {
      boolean takesFilter = filter.isEmpty() || VectorIndex.takesFilters(call.database());
      plans.put("vector", search.vector().plan(definitions.indexes(), takesFilter));
    }
    if (search.text() != null) {
      plans.put("text", search.text().plan(requireNonNull(definitions.view())));
    }
    ObjectNode params =
        Json.object("filter", filter).setAll((ObjectNode) Json.of(search.ranking()));
    plans.forEach((leg, plan) -> params.set(leg, plan.params()));
    List<String> named = requireNonNullElse(search.returnFields(), List.of());
    List<FieldPath> returned = named.stream().map(FieldPath::parse).toList();
    if (!returned.isEmpty()) {
      List<String> topLevel = returned.stream().map(path -> path.names().getFirst()).toList();
      params.put("returned", ExactJson.text(Json.array(topLevel)));
    }

    ObjectNode found = operate(call, params);
    plans.forEach((leg, plan) -> found.withObject("/legs/" + leg).setAll(plan.report()));
    for (JsonNode hit : found.path("results")) {
      JsonNode whole = hit.path("document");
      JsonNode shown =
          returned.isEmpty() ? DocumentView.withoutVectors(whole) : only(returned, whole);
      ((ObjectNode) hit).set("document", shown);
    }
    found.put("count", found.path("results").size());
    Database database = call.database();
    return UnknownFields.noting(
        found, database, () -> searched(database, search, definitions), search.filters());
  }

  /** The graph leg starts from what these give. */
  private static List<CollectionName> searched(
      Database database, Search search, Definitions known) {
    if (search.vector() != null) {
      return List.of(search.vector().collection());
    }
    CollectionName only = requireNonNull(search.text()).collection();
    return database.rights().collections(requireNonNull(known.view()).collections(only));
  }

  private ObjectNode operate(Call call, ObjectNode params) {
    try {
      return (ObjectNode)
          operations.run(call.database(), BuiltIn.RETRIEVE.script(), params).reporting(call::meta);
    } catch (Failure e) {
      throw switch (e.errorNumber()) {
        case BAD_PARAMETER -> Failure.ofTool(e.getMessage());
        case RESOURCE_LIMIT -> e.adding("Ask for less, with limit or return_fields.");
        default -> e;
      };
    }
  }

  private static ObjectNode only(List<FieldPath> fields, JsonNode document) {
    ObjectNode kept = Json.object();
    for (FieldPath field : fields) {
      if (!field.in(document).isMissingNode()) {
        field.set(kept, field.in(document));
      }
    }
    return kept;
  }
}
