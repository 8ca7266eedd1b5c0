package io.arangomcp.tools.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.DescriptionRanking;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists, searches and describes the templates that a caller may run. */
public final class ListTemplates {
  record Arguments(
      @Doc("What you want to do, in plain words; the best matches come first.")
          @Nullable String query,
      @Doc("Only this category.") @Nullable String category,
      @Doc("Only this template, with its AQL.") @Nullable String templateId,
      @Default("100") @Range(min = 1, max = 1000) int limit) {}

  private ListTemplates() {}

  public static Tool<?> tool(Templates templates) {
    return Tool.named("list-templates", Arguments.class)
        .purpose(
            "List or search the ready-made queries that run-template runs, with their parameters:"
                + " the operator's own, and views of a graph of notes (atlas, memory, topology).")
        .reads(Category.TEMPLATE, Reach.SERVER)
        .pages("templates")
        .runs((call, arguments) -> list(templates.current(), call, arguments));
  }

  private static JsonNode list(Catalogue catalogue, Call call, Arguments arguments) {
    List<Template> found = catalogue.usableBy(call.caller(), call.exposure());
    String id = arguments.templateId();
    if (id != null) {
      Template wanted = catalogue.get(id);
      if (!found.contains(wanted)) {
        throw Failure.ofTool("You may not run the template " + id + ".");
      }
      found = List.of(wanted);
    }
    if (arguments.category() != null) {
      found = inCategory(found, arguments.category());
    }
    if (arguments.query() != null) {
      found = DescriptionRanking.rank(arguments.query(), found, ListTemplates::searched);
    }
    List<ObjectNode> shown =
        found.stream()
            .limit(arguments.limit())
            .map(each -> id == null ? each.summary() : each.summary().put("aql_query", each.aql()))
            .toList();
    ObjectNode result = Json.object("templates", shown, "total", found.size());
    result.put("has_more", found.size() > arguments.limit());
    List<String> problems = catalogue.problems();
    return problems.isEmpty() ? result : result.set("unreadable_files", Json.array(problems));
  }

  private static List<Template> inCategory(List<Template> all, String category) {
    List<String> categories = all.stream().map(Template::category).distinct().toList();
    if (!categories.contains(category)) {
      String nearest = Texts.suggestion(category, categories);
      throw Failure.ofTool(
          "You have no templates in the category %s.%s The categories are %s."
              .formatted(Json.quote(category), nearest, Json.array(categories)));
    }
    return all.stream().filter(template -> template.category().equals(category)).toList();
  }

  private static DescriptionRanking.Description searched(Template template) {
    String parameters = Json.text(template.parameterSchema());
    return DescriptionRanking.Description.of(template.id(), template.description(), parameters);
  }
}
