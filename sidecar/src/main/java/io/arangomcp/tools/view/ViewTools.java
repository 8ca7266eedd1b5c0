package io.arangomcp.tools.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.MissingDatabase;
import io.arangomcp.access.rules.Names;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Tool;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Views of both kinds: {@code arangosearch} and {@code search-alias}. */
public final class ViewTools {
  private static final String SEARCH_ALIAS = "search-alias";
  static final String PROPERTIES =
      "ArangoDB's view properties. For arangosearch {links: {collection: {fields: {field: {analyzers: [...]}}}}};"
          + " for search-alias {indexes: [{collection, index}]}.";

  record Named(String viewName) {}

  record Create(
      String viewName,
      @OneOf({"arangosearch", SEARCH_ALIAS}) String viewType,
      @Doc(PROPERTIES) @Nullable ObjectNode properties) {}

  record Change(String viewName, @Doc("As for create-view.") ObjectNode properties) {}

  public static final List<Tool<?>> ALL =
      List.of(
          Tool.named("list-views", Tool.NoArguments.class)
              .purpose("List the search views and their types.")
              .reads(Category.SEARCH, Reach.DATABASE)
              .takes(SharedArgument.DATABASE_NAME)
              .pages("views")
              .runs((call, _) -> list(call.database())),
          Tool.named("get-view-properties", Named.class)
              .purpose(
                  "Get a view's collections, fields and analyzers. Use it before writing a SEARCH.")
              .reads(Category.SEARCH, Reach.DATABASE)
              .takes(SharedArgument.DATABASE_NAME)
              .runs(
                  (call, named) ->
                      Json.object(
                          "view_properties",
                          ViewProperties.shape(require(call.database(), named.viewName()).json()))),
          writing(Tool.named("create-view", Create.class), Risk.MEDIUM)
              .purpose("Create a view, for ranked text search over one or more collections.")
              .is(Trait.ADDITIVE)
              .runs((call, arguments) -> create(call.database(), arguments)),
          writing(Tool.named("update-view-properties", Change.class), Risk.MEDIUM)
              .purpose(
                  "Change some of a view's properties and keep the rest. A link set to null is removed.")
              .runs((call, arguments) -> change(call.database(), arguments, false)),
          writing(Tool.named("replace-view-properties", Change.class), Risk.HIGH)
              .purpose(
                  "Set all of a view's properties. Links and indexes that are left out are removed.")
              .runs((call, arguments) -> change(call.database(), arguments, true)),
          writing(Tool.named("delete-view", Named.class), Risk.HIGH)
              .purpose("Drop a view. The documents that it covers stay.")
              .confirmed(Concern.lasting("it drops a view, and queries that use it will fail"))
              .runs((call, named) -> delete(call.database(), named.viewName())));

  private ViewTools() {}

  private static <A> Tool.Builder<A> writing(Tool.Builder<A> tool, Risk risk) {
    return tool.policy(Category.SEARCH, Effect.WRITE, risk, Reach.DATABASE, LimitClass.CONTROL)
        .takes(SharedArgument.DATABASE_NAME);
  }

  private static JsonNode list(Database database) {
    return Json.object(
        "views",
        database
            .inspect(Request.get("_api", "view"))
            .path("result")
            .valueStream()
            .sorted(Comparator.comparing(view -> view.path("name").asText()))
            .map(ViewProperties::shape)
            .toList());
  }

  private static JsonNode create(Database database, Create arguments) {
    ViewProperties properties = ViewProperties.given(arguments.properties());
    requireIndexes(arguments.viewType(), properties);
    String name = Json.quote(arguments.viewName());
    if (MissingDatabase.emptyIfMissing(() -> find(database, arguments.viewName())).isPresent()) {
      return Json.object(
          "status",
          "View "
              + name
              + " exists already and was left as it is; get-view-properties shows its definition.");
    }
    ObjectNode body =
        properties.json().put("name", arguments.viewName()).put("type", arguments.viewType());
    JsonNode created = database.administer(Request.post("_api", "view").body(body));
    return Json.object(
        "status", "View " + name + " was created.", "view_info", ViewProperties.shape(created));
  }

  private static JsonNode change(Database database, Change arguments, boolean whole) {
    ViewProperties properties = ViewProperties.given(arguments.properties());
    if (properties.changeable().isEmpty()) {
      throw Failure.ofTool(
          "properties holds nothing that can be changed once a view exists, so the view is as it was.");
    }
    ViewProperties before = require(database, arguments.viewName());
    if (whole) {
      requireIndexes(before.json().path("type").asText(), properties);
    }
    JsonNode changed =
        database.administer(
            Request.of(whole ? "PUT" : "PATCH", "_api", "view", arguments.viewName(), "properties")
                .body(properties.changeable()));
    List<String> ignored = properties.ignoredBy(changed);
    return Json.object(
        "status",
        "View %s was changed%s."
            .formatted(
                Json.quote(arguments.viewName()),
                ignored.isEmpty()
                    ? ""
                    : ", but for what is fixed when a view is created: "
                        + String.join(", ", ignored)),
        whole ? "replaced_properties" : "updated_properties",
        ViewProperties.shape(changed));
  }

  private static JsonNode delete(Database database, String name) {
    Optional<ViewProperties> view = find(database, name);
    if (view.isEmpty()) {
      return Json.object(
          "status", "There is no view " + Json.quote(name) + ", so nothing was changed.");
    }
    database.administer(Request.delete("_api", "view", name));
    return Json.object("status", "View " + Json.quote(name) + " was dropped.", "success", true);
  }

  private static void requireIndexes(String type, ViewProperties properties) {
    if (type.equals(SEARCH_ALIAS) && !properties.json().path("indexes").isArray()) {
      throw Failure.ofTool(
          "A search-alias view needs properties.indexes, a list of {collection, index} that names inverted indexes. Nothing was changed.");
    }
  }

  private static ViewProperties require(Database database, String name) {
    return find(database, name)
        .orElseThrow(
            () ->
                Failure.ofTool(
                    "There is no view "
                        + Json.quote(name)
                        + "; list-views names those there are."));
  }

  private static Optional<ViewProperties> find(Database database, String name) {
    try {
      JsonNode view =
          database.inspect(Request.get("_api", "view", Names.checked("view", name), "properties"));
      return Optional.of(new ViewProperties((ObjectNode) view));
    } catch (Failure e) {
      if (e.errorNumber() == ErrorNumbers.COLLECTION_OR_VIEW_NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
