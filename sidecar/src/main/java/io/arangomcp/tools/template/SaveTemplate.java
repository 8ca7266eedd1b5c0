package io.arangomcp.tools.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.aql.Query;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import java.util.List;
import java.util.function.Consumer;

/** Saves and deletes templates, in a folder apart from the operator's. */
public record SaveTemplate(Templates templates) {
  /** The category becomes a file's name, on file systems that ignore case too. */
  private static final String ID = "[a-z0-9][a-z0-9_-]{0,63}\\.[A-Za-z0-9_-]{1,64}";

  record Draft(
      @Doc("category.name, such as sales.top_customers. The category is in lower case.")
          String templateId,
      @Doc("AQL in which @name is a value and @@name a collection.") String aqlQuery,
      @Doc("What it answers, for whoever searches for it.") String description,
      @Doc(
              "Each parameter by name: {type, required, default, description}. The types are string, int, number, boolean, array and object.")
          @Default("{}")
          ObjectNode params,
      @Doc("Replace the saved template that has this id.") @Default("false") boolean overwrite) {
    Draft {
      if (!templateId.matches(ID)) {
        throw Failure.ofArguments(
            "Argument template_id takes category.name, each of up to 64 ASCII letters, digits, _ and -, the category in lower case; not "
                + Json.quote(templateId)
                + ".");
      }
    }

    ObjectNode definition() {
      return Json.object("description", description, "query", aqlQuery, "params", params);
    }

    Template template() {
      ObjectNode file = Json.object("category", Template.categoryOf(templateId));
      file.putObject("templates").set(nameOf(templateId), definition());
      return TemplateFile.parse(file, Template.Source.SAVED).templates().getFirst();
    }
  }

  record Saved(@Doc("category.name of a saved template.") String templateId) {}

  public List<Tool<?>> all() {
    return List.of(
        administering(Tool.named("save-template", Draft.class))
            .purpose(
                "Save AQL with typed parameters as a template, for every caller to run with run-template.")
            .takes(SharedArgument.DATABASE_NAME)
            .checks(this::check)
            .confirmed(Concern.lasting("it offers a query to every caller"))
            .runs((_, draft) -> save(draft)),
        administering(Tool.named("delete-template", Saved.class))
            .purpose("Delete a template that save-template saved.")
            .checks((_, saved) -> requireSaved(saved.templateId()))
            .confirmed(Concern.lasting("it takes a template away from every caller"))
            .runs((_, saved) -> delete(saved.templateId())));
  }

  private static <A> Tool.Builder<A> administering(Tool.Builder<A> tool) {
    return tool.policy(
        Category.TEMPLATE, Effect.ADMIN, Risk.HIGH, Reach.SERVER, LimitClass.STANDARD);
  }

  private void check(Call call, Draft draft) {
    var _ = templates.saved();
    Template template = draft.template();
    Catalogue catalogue = templates.current();
    if (catalogue.reserves(template.category())) {
      throw Failure.ofTool(
          "The category %s is built in or the operator's, so nothing was saved. Choose another."
              .formatted(template.category()));
    }
    refuseOverwrite(draft, catalogue.has(template.id()));
    call.database().aql().check(Query.of(template.aql()));
  }

  private static void refuseOverwrite(Draft draft, boolean exists) {
    if (exists && !draft.overwrite()) {
      throw Failure.ofTool(
          "The template %s exists, so nothing was saved. Set overwrite to replace it."
              .formatted(draft.templateId()));
    }
  }

  private JsonNode save(Draft draft) {
    Template template = draft.template();
    String name = nameOf(template.id());
    Consumer<ObjectNode> adding =
        byName -> {
          refuseOverwrite(draft, byName.has(name));
          byName.set(name, draft.definition());
        };
    templates.saved().edit(template.category(), adding);
    return Json.object("status", "The template is saved.").setAll(template.summary());
  }

  private void requireSaved(String id) {
    if (templates.current().get(id).source() != Template.Source.SAVED) {
      throw Failure.ofTool(
          "The template %s is built in or the operator's, so it was not deleted.".formatted(id));
    }
  }

  private JsonNode delete(String id) {
    ObjectNode result = Json.object("status", "The template is deleted.", "template_id", id);
    SavedFolder saved = templates.saved();
    saved.edit(Template.categoryOf(id), byName -> result.set("deleted", byName.remove(nameOf(id))));
    return result;
  }

  private static String nameOf(String id) {
    return id.substring(id.indexOf('.') + 1);
  }
}
