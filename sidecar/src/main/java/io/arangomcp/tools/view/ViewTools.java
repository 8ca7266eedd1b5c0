package io.arangomcp.tools.view;

import static io.arangomcp.tools.Checks.unless;
import static io.arangomcp.tools.Shapes.status;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.MissingDatabase;
import io.arangomcp.access.rules.Names;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Checks;
import io.arangomcp.tools.Shapes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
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
              .inspects(Category.SEARCH, Reach.DATABASE)
              .lists("views", (call, _) -> list(call.database())),
          Tool.named("get-view-properties", Named.class)
              .purpose(
                  "Get a view's collections, fields and analyzers. Use it before writing a SEARCH.")
              .inspects(Category.SEARCH, Reach.DATABASE)
              .answers(
                  "view_properties",
                  (call, named) ->
                      ViewProperties.shape(require(call.database(), named.viewName()).json())),
          writing(Tool.named("create-view", Create.class), Risk.MEDIUM)
              .purpose("Create a view, for ranked text search over one or more collections.")
              .is(Trait.ADDITIVE)
              .runs((call, given) -> create(call.database(), given)),
          writing(Tool.named("update-view-properties", Change.class), Risk.MEDIUM)
              .purpose(
                  "Change some of a view's properties and keep the rest. A link set to null is removed.")
              .runs((call, given) -> change(call.database(), given, false)),
          writing(Tool.named("replace-view-properties", Change.class), Risk.HIGH)
              .purpose(
                  "Set all of a view's properties. Links and indexes that are left out are removed.")
              .runs((call, given) -> change(call.database(), given, true)),
          writing(Tool.named("delete-view", Named.class), Risk.HIGH)
              .purpose("Drop a view. The documents that it covers stay.")
              .confirmed(Concern.lasting("it drops a view, and queries that use it will fail"))
              .runs((call, named) -> delete(call.database(), named.viewName())));

  private ViewTools() {}

  private static <A> Tool.Builder<A> writing(Tool.Builder<A> tool, Risk risk) {
    return tool.writes(Category.SEARCH, risk, Reach.DATABASE, LimitClass.CONTROL);
  }

  private static List<ObjectNode> list(Database database) {
    JsonNode views = database.inspect(Request.get("_api", "view")).path("result");
    return views
        .valueStream()
        .sorted(Comparator.comparing(view -> view.path("name").asText()))
        .map(ViewProperties::shape)
        .toList();
  }

  private static JsonNode create(Database database, Create arguments) {
    ViewProperties properties = ViewProperties.given(arguments.properties());
    requireIndexes(arguments.viewType(), properties);
    String subject = "View " + Json.quote(arguments.viewName());
    if (MissingDatabase.emptyIfMissing(() -> find(database, arguments.viewName())).isPresent()) {
      return status(
          subject
              + " exists already and was left as it is; get-view-properties shows its definition.");
    }
    ObjectNode body =
        properties.json().put("name", arguments.viewName()).put("type", arguments.viewType());
    JsonNode created = database.administer(Request.post("_api", "view").body(body));
    return status(subject + " was created.").set("view_info", ViewProperties.shape(created));
  }

  private static JsonNode change(Database database, Change arguments, boolean whole) {
    ViewProperties properties = ViewProperties.given(arguments.properties());
    Checks.require(
        !properties.changeable().isEmpty(),
        "properties holds nothing that can be changed once a view exists, so the view is as it was.");
    ViewProperties before = require(database, arguments.viewName());
    if (whole) {
      requireIndexes(before.json().path("type").asText(), properties);
    }
    JsonNode changed =
        database.administer(
            Request.of(whole ? "PUT" : "PATCH", "_api", "view", arguments.viewName(), "properties")
                .body(properties.changeable()));
    List<String> ignored = properties.ignoredBy(changed);
    String exception =
        ignored.isEmpty()
            ? ""
            : ", but for what is fixed when a view is created: " + String.join(", ", ignored);
    return status("View " + Json.quote(arguments.viewName()) + " was changed" + exception + ".")
        .set(whole ? "replaced_properties" : "updated_properties", ViewProperties.shape(changed));
  }

  private static JsonNode delete(Database database, String name) {
    if (find(database, name).isEmpty()) {
      return status("There is no view " + Json.quote(name) + ", so nothing was changed.");
    }
    database.administer(Request.delete("_api", "view", name));
    return Json.object("status", "View " + Json.quote(name) + " was dropped.", "success", true);
  }

  private static void requireIndexes(String type, ViewProperties properties) {
    Checks.require(
        !type.equals(SEARCH_ALIAS) || properties.json().path("indexes").isArray(),
        "A search-alias view needs properties.indexes, a list of {collection, index} that names inverted indexes. Nothing was changed.");
  }

  private static ViewProperties require(Database database, String name) {
    String absent = "There is no view " + Json.quote(name) + "; list-views names those there are.";
    return find(database, name).orElseThrow(() -> Failure.ofTool(absent));
  }

  private static Optional<ViewProperties> find(Database database, String name) {
    Request request = Request.get("_api", "view", Names.checked("view", name), "properties");
    return unless(() -> database.inspect(request), ErrorNumbers.COLLECTION_OR_VIEW_NOT_FOUND)
        .map(view -> new ViewProperties((ObjectNode) view));
  }

  /** A view's properties, under ArangoDB's names. */
  private record ViewProperties(ObjectNode json) {
    private static final Map<String, String> CONTRACT_NAMES =
        Shapes.names(
            """
          globallyUniqueId=global_id cleanupIntervalStep commitIntervalMsec
          consolidationIntervalMsec consolidationPolicy primarySort primarySortCompression
          storedValues writebufferIdle writebufferActive writebufferSizeMax=writebuffer_max_size
          """);

    private static final Map<String, String> ARANGO_NAMES =
        CONTRACT_NAMES.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));

    /** ArangoDB accepts a change to these without a word, and does not make it. */
    private static final List<String> FIXED_AT_CREATION =
        Texts.words(
            """
          name type primarySort primarySortCompression primarySortCache primaryKeyCache
          storedValues optimizeTopK writebufferIdle writebufferActive writebufferSizeMax
          """);

    /** Takes the contract's names too, so that what a caller has read can be sent back. */
    static ViewProperties given(@Nullable ObjectNode properties) {
      ObjectNode renamed =
          Shapes.renamed(requireNonNullElse(properties, Json.object()), ARANGO_NAMES);
      return new ViewProperties(renamed.remove(List.of("id", "globallyUniqueId")));
    }

    /** The contract's shape of a view. */
    static ObjectNode shape(JsonNode view) {
      return Shapes.renamed(view, CONTRACT_NAMES);
    }

    ObjectNode changeable() {
      return json.deepCopy().remove(FIXED_AT_CREATION);
    }

    /** Those of these properties that a change to the view left as they were. */
    List<String> ignoredBy(JsonNode changed) {
      return FIXED_AT_CREATION.stream()
          .filter(name -> json.has(name) && !json.get(name).equals(changed.get(name)))
          .toList();
    }
  }
}
