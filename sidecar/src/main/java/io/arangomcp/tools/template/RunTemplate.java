package io.arangomcp.tools.template;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Classification;
import io.arangomcp.access.Page;
import io.arangomcp.access.PagedResults;
import io.arangomcp.access.Query;
import io.arangomcp.access.QueryResult;
import io.arangomcp.arango.CollectionTypes;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.Call;
import io.arangomcp.gate.Category;
import io.arangomcp.gate.Concern;
import io.arangomcp.gate.Invocation;
import io.arangomcp.gate.LimitClass;
import io.arangomcp.gate.Operation;
import io.arangomcp.gate.Risk;
import io.arangomcp.gate.Scope;
import io.arangomcp.gate.SharedArgument;
import io.arangomcp.gate.Tool;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.Parameter;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.gate.arguments.Signature;
import io.arangomcp.gate.arguments.ValueType;
import io.arangomcp.tools.Shapes;
import io.arangomcp.tools.aql.ExecuteAqlQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs a template, by its id or as a tool of its own.
 *
 * <p>Either way it passes the gate as a tool of the template's own class: a read, which is paged
 * and refused unless ArangoDB's parse agrees, or a write, which is confirmed like any AQL.
 */
public final class RunTemplate {
  static final String NAME = "run-template";
  static final String CURSOR = "cursor";

  private static final String CURSOR_DOC = "From the previous page, to get the next.";
  private static final int PAGE_ROWS = 100;

  record Arguments(
      @Doc("category.name, from list-templates. Omit when giving a cursor.")
          @Nullable String templateId,
      @Doc("Its parameters, as list-templates describes them.") @Nullable ObjectNode params,
      @Doc(CURSOR_DOC) @Nullable String cursor,
      @Doc("Most rows a page of a read. A template's own limit goes in params.")
          @Default("" + PAGE_ROWS)
          @Range(min = 1, max = 1000)
          int limit,
      @Doc("Show long numeric arrays (embeddings) in full.") @Default("false")
          boolean includeVectors,
      @Doc("Only check the parameters and the query; run nothing.") @Default("false")
          boolean validateOnly) {}

  /** What says which run is meant, and so what a confirmation covers and the audit log names. */
  record Target(
      @Nullable String templateId, @Nullable ObjectNode params, @Nullable String cursor) {}

  private final Templates templates;
  private final PagedResults pages;

  public RunTemplate(Templates templates, PagedResults pages) {
    this.templates = templates;
    this.pages = pages;
  }

  /** {@code run-template}, then the exposed templates. */
  public List<Tool<?>> all() {
    List<Tool<?>> tools = new ArrayList<>();
    tools.add(
        reading(Tool.named(NAME, Arguments.class))
            .purpose(
                "Run a ready-made query from list-templates. Prefer it to writing AQL when one fits."
                    + " If has_more, call again with the cursor. One that changes data needs a person's confirmation.")
            .takes(SharedArgument.CONFIRMATION_TOKEN)
            .delegates(this::resolve));
    templates.exposed().forEach(template -> tools.add(ownTool(template)));
    return tools;
  }

  private static <A> Tool.Builder<A> reading(Tool.Builder<A> tool) {
    return tool.policy(
            Category.TEMPLATE, Operation.READ, Risk.LOW, Scope.DATABASE, LimitClass.QUERY)
        .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID);
  }

  private static <A> Tool.Builder<A> classedAs(Template template, Tool.Builder<A> tool) {
    reading(tool).standsFor(template.twins().toArray(String[]::new));
    return template.writes()
        ? tool.policy(
            Category.TEMPLATE, Operation.WRITE, Risk.HIGH, Scope.DATABASE, LimitClass.QUERY)
        : tool;
  }

  /** The template as the gate would judge it. It is never run. */
  static Tool<?> standIn(Template template) {
    return classedAs(template, Tool.named(NAME, Target.class)).runs((_, _) -> Json.object());
  }

  /** A token that only lacks a scope is left to the gate, which names the scope. */
  private Template usable(Call call, String id) {
    Template template = templates.current().get(id);
    if (!call.exposure().isActive(call.caller(), standIn(template))) {
      throw Failure.ofTool(
          "The template %s %s. Nothing was run."
              .formatted(
                  id,
                  template.writes()
                      ? "changes data, which you may not do this way"
                      : "does the work of a tool that you may not use"));
    }
    return template;
  }

  private Invocation resolve(Call call, Arguments arguments) {
    String id = arguments.templateId();
    String cursor = arguments.cursor();
    ObjectNode target =
        Json.objectWithoutNulls("template_id", id, "params", arguments.params(), CURSOR, cursor);
    Tool.Builder<Target> tool = reading(Tool.named(NAME, Target.class));
    ObjectNode asked = Json.object("template_id", id, "params", arguments.params());
    if (cursor != null) {
      return new Invocation(tool.runs((next, _) -> nextPage(next, cursor, asked)), target);
    }
    if (id == null) {
      throw Failure.ofArguments("Give template_id to run a template, or cursor to go on with one.");
    }
    Template template = usable(call, id);
    Query query = bind(call, template, requireNonNullElse(arguments.params(), Json.object()));
    tool.takes(SharedArgument.CONFIRMATION_TOKEN);
    if (arguments.validateOnly()) {
      return new Invocation(tool.runs((check, _) -> validate(check, template, query)), target);
    }
    classedAs(template, tool);
    Page.Format format = new Page.Format(arguments.limit(), arguments.includeVectors(), asked);
    return new Invocation(
        template.writes()
            ? tool.confirmedWhen((examining, _) -> concern(examining, id, query))
                .runs((acting, _) -> write(acting, id, query))
            : tool.runs((acting, _) -> firstPage(acting, id, query, format)),
        target);
  }

  /** Its name, class and arguments are those at start-up; its query is the file's latest. */
  private Tool<?> ownTool(Template listed) {
    String id = listed.id();
    List<Parameter> parameters = new ArrayList<>(listed.parameters());
    if (!listed.writes()) {
      parameters.add(Parameter.optional(CURSOR, ValueType.STRING, CURSOR_DOC));
    }
    Tool.Builder<ObjectNode> tool =
        classedAs(listed, Tool.named(listed.toolName().orElseThrow(), Signature.of(parameters)))
            .purpose(
                listed.description().isBlank()
                    ? "Run the template " + id + "."
                    : listed.description());
    if (listed.writes()) {
      return tool.confirmedWhen((call, params) -> concern(call, id, latest(call, listed, params)))
          .runs((call, params) -> write(call, id, latest(call, listed, params)));
    }
    return tool.runs(
        (call, params) -> {
          // The others may be defaults that the caller never gave.
          ObjectNode asked = Json.object("template_id", id);
          parameters.stream()
              .filter(Parameter::required)
              .forEach(given -> asked.set(given.name(), params.get(given.name())));
          return params.has(CURSOR)
              ? nextPage(call, params.get(CURSOR).asText(), asked)
              : firstPage(
                  call, id, latest(call, listed, params), new Page.Format(PAGE_ROWS, false, asked));
        });
  }

  private Query latest(Call call, Template listed, ObjectNode params) {
    Template template = usable(call, listed.id());
    if (!template.toolName().equals(listed.toolName())) {
      throw Failure.ofTool("The operator has withdrawn this tool. Nothing was run.");
    }
    return bind(call, template, params);
  }

  /** AQL reads any collection as edges, and would answer as if nothing were linked. */
  private static Query bind(Call call, Template template, ObjectNode params) {
    Query query = template.bind(params);
    for (String parameter : template.edgeParameters()) {
      String name = query.bindVars().path("@" + parameter).asText();
      if (call.database().collections().stream()
          .anyMatch(
              found ->
                  found.path("name").asText().equals(name)
                      && found.path("type").asInt() != CollectionTypes.EDGE)) {
        throw Failure.ofTool(
            "%s needs an edge collection, and %s holds documents. The template %s was not run."
                .formatted(parameter, Json.quote(name), template.id()));
      }
    }
    return query;
  }

  private static Classification classify(Call call, Query query) {
    Classification classification = call.database().classify(query);
    classification.requireUserCollections();
    return classification;
  }

  private static Optional<Concern> concern(Call call, String id, Query query) {
    return Concern.ofQuery(classify(call, query))
        .map(
            concern ->
                new Concern(
                    "it runs the template " + id + ", and " + concern.reason(),
                    concern.details().put("aql_query", query.text()),
                    concern.undoneByAbort()));
  }

  private static JsonNode validate(Call call, Template template, Query query) {
    Classification classification = classify(call, query);
    JsonNode plan = call.database().explain(query);
    return Shapes.withWarnings(
        Json.object(
            "template", template.id(),
            "valid", true,
            "classification", Texts.lowerCase(classification.kind()),
            "bind_vars", query.bindVars()),
        plan);
  }

  private JsonNode firstPage(Call call, String id, Query query, Page.Format format) {
    classify(call, query).requireRead();
    Page page = pages.first(call.database(), query, format);
    // AQL answers much bad input, such as a malformed start vertex, with a warning and no rows.
    if (page.rows().isEmpty() && !page.notices().isEmpty()) {
      throw Failure.ofTool(
          "The template %s gave no rows, and a warning that may be the cause. %s"
              .formatted(id, String.join("; ", page.notices())));
    }
    return Json.object("template", id).setAll(page.toJson());
  }

  private JsonNode nextPage(Call call, String cursor, ObjectNode asked) {
    return pages.next(call.database(), cursor, asked).toJson();
  }

  private static JsonNode write(Call call, String id, Query query) {
    QueryResult result = ExecuteAqlQuery.execute(call, query, classify(call, query));
    return Shapes.withWarnings(
        Json.object(
            "template", id,
            "results", result.fetched().verbatim(),
            "count", result.count(),
            "extra_stats", ExecuteAqlQuery.statistics(result)),
        result.extra());
  }
}
