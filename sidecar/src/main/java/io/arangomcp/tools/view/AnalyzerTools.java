package io.arangomcp.tools.view;

import static io.arangomcp.tools.Checks.unless;
import static io.arangomcp.tools.Shapes.status;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.Names;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Shapes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Analyzers, which turn a field's text into the terms that a view or inverted index holds. */
public final class AnalyzerTools {
  record Named(String analyzerName) {}

  record Create(
      String analyzerName,
      @Doc("Such as text, ngram, norm, stem, delimiter, pipeline or geojson.") String analyzerType,
      @Doc("An object with the type's properties, such as {\"locale\": \"en\"} for text.")
          @Nullable JsonNode properties,
      @Doc(
              "Of frequency, norm, position and offset. Ranking needs frequency and norm; phrases need position.")
          @Nullable List<String> features) {}

  public static final List<Tool<?>> ALL =
      List.of(
          Tool.named("list-analyzers", Tool.NoArguments.class)
              .purpose("List the text analyzers, built-in ones included.")
              .inspects(Category.SEARCH, Reach.DATABASE)
              .lists(
                  "analyzers",
                  (call, _) ->
                      call.database().inspect(Request.get("_api", "analyzer")).path("result")),
          Tool.named("get-analyzer-properties", Named.class)
              .purpose("Get one analyzer's type, properties and features.")
              .inspects(Category.SEARCH, Reach.DATABASE)
              .answers("analyzer_definition", (call, named) -> definition(call.database(), named)),
          Tool.named("create-analyzer", Create.class)
              .purpose(
                  "Create an analyzer for views and inverted indexes to use. It cannot be changed later.")
              .writes(Category.SEARCH, Risk.MEDIUM, Reach.DATABASE, LimitClass.STANDARD)
              .is(Trait.ADDITIVE)
              .runs((call, given) -> create(call.database(), given)),
          Tool.named("delete-analyzer", Named.class)
              .purpose("Drop an analyzer that no view or index uses.")
              .writes(Category.SEARCH, Risk.HIGH, Reach.DATABASE, LimitClass.STANDARD)
              .confirmed(Concern.lasting("it drops an analyzer, and queries that use it will fail"))
              .runs((call, named) -> delete(call.database(), named)));

  private AnalyzerTools() {}

  private static JsonNode create(Database database, Create given) {
    ObjectNode body =
        Json.objectWithoutNulls(
            "name", given.analyzerName(),
            "type", given.analyzerType(),
            "properties", properties(given),
            "features", requireNonNullElse(given.features(), List.of()));
    JsonNode created = database.administer(Request.post("_api", "analyzer").body(body));
    return status("Analyzer " + Json.quote(given.analyzerName()) + " is ready to use.")
        .set("analyzer_info", Shapes.withoutHttpStatus(created));
  }

  private static JsonNode properties(Create arguments) {
    JsonNode given = Json.of(arguments.properties());
    if (given.asText().stripLeading().startsWith("{")
        && given.asText().stripTrailing().endsWith("}")) {
      try {
        given = Json.parseInput(given.asText());
      } catch (JsonProcessingException e) {
        throw Failure.ofArguments(
            "Argument properties is unreadable as JSON: " + Json.complaint(e));
      }
    }
    // Callers of the older server had to send minN and maxN, which ArangoDB does not know.
    return arguments.analyzerType().equals("ngram") && given.isObject()
        ? Shapes.renamed(given, Map.of("minN", "min", "maxN", "max"))
        : given;
  }

  private static JsonNode delete(Database database, Named named) {
    String name = Json.quote(named.analyzerName());
    return unless(
            () -> database.administer(request("DELETE", named)), ErrorNumbers.DOCUMENT_NOT_FOUND)
        .map(_ -> status("Analyzer " + name + " was dropped."))
        .orElse(status("There is no analyzer " + name + ", so nothing was changed."));
  }

  private static Request request(String method, Named named) {
    return Request.of(method, "_api", "analyzer", Names.checked("analyzer", named.analyzerName()));
  }

  private static JsonNode definition(Database database, Named named) {
    return Shapes.withoutHttpStatus(database.inspect(request("GET", named)));
  }
}
