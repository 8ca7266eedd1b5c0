package io.arangomcp.tools.knowledge;

import static io.arangomcp.tools.Checks.unless;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Right;
import io.arangomcp.arango.CollectionTypes;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Stored;
import io.arangomcp.tools.document.ChangeRunner;
import io.arangomcp.tools.document.ChangeStep;
import io.arangomcp.tools.document.Keys;
import io.arangomcp.tools.document.Upsert;
import io.arangomcp.tools.document.Upsert.Given;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds to a knowledge graph without making duplicates. */
public record UpsertTools(ChangeRunner runner) {
  static final String CREATES = "Create a collection that does not exist yet.";

  private static final String EDGE = "edge";

  record Entity(
      CollectionName collectionName,
      @Doc("{field: value} that identifies it: few and stable. \"a.b\" is a nested field.")
          ObjectNode searchFields,
      @Doc("Its other fields, merged into what it has.") @Nullable ObjectNode documentData,
      @Doc(CREATES) @Default("false") boolean createCollections) {}

  record Relationship(
      CollectionName edgeCollectionName,
      CollectionName fromCollectionName,
      @Doc("{field: value} that identifies the entity it starts at.") ObjectNode fromSearchFields,
      CollectionName toCollectionName,
      @Doc("Likewise, for the one it ends at.") ObjectNode toSearchFields,
      @Doc("Tells apart edges between the same two, such as {\"type\": \"owns\"}.")
          @Nullable ObjectNode edgeSearchFields,
      @Doc("The edge's other fields, merged into what it has.") @Nullable ObjectNode edgeData,
      @Doc(CREATES) @Default("false") boolean createCollections) {}

  public List<Tool<?>> all() {
    return List.of(
        writing(Tool.named("upsert-entity", Entity.class))
            .purpose(
                "Find the one vertex that has search_fields and merge document_data into it, or else create it. Safe to repeat, and to run concurrently.")
            .standsFor("upsert-document")
            .standsFor((_, given) -> creating(given.createCollections()))
            .runs(this::entity),
        writing(Tool.named("upsert-relationship", Relationship.class))
            .purpose(
                "Find or create two vertices, and one directed edge between them, all or nothing. Safe to repeat, and to run concurrently.")
            .standsFor("upsert-document", "create-edge")
            .standsFor((_, given) -> creating(given.createCollections()))
            .runs(this::relationship));
  }

  private static List<String> creating(boolean collections) {
    return collections ? List.of("create-collection") : List.of();
  }

  private static <A> Tool.Builder<A> writing(Tool.Builder<A> tool) {
    return tool.writes(Category.KNOWLEDGE, Risk.MEDIUM, Reach.DATABASE, LimitClass.STANDARD)
        .joinsTransactions()
        .needs(Right.READ, Right.INSERT, Right.UPDATE);
  }

  private JsonNode entity(Call call, Entity given) {
    Given search = new Given("search_fields", given.searchFields());
    Given data = new Given("document_data", given.documentData());
    Upsert vertex = upsert(given.collectionName(), search, data);
    return run(call, given.createCollections(), List.of("entity"), List.of(vertex));
  }

  private JsonNode relationship(Call call, Relationship given) {
    ObjectNode search = requireNonNullElse(given.edgeSearchFields(), Json.object()).deepCopy();
    Given data = new Given("edge_data", given.edgeData());
    boolean hasNoEnds =
        Stream.of("_from", "_to").noneMatch(end -> search.has(end) || data.has(end));
    Keys.require(hasNoEnds, "The edge", "has _from or _to, which come from the two entities");
    search.set("_from", ChangeStep.reference("_id", 0));
    search.set("_to", ChangeStep.reference("_id", 1));
    List<Upsert> upserts =
        List.of(
            end(given.fromCollectionName(), "from_search_fields", given.fromSearchFields()),
            end(given.toCollectionName(), "to_search_fields", given.toSearchFields()),
            upsert(given.edgeCollectionName(), new Given("edge_search_fields", search), data));
    return run(call, given.createCollections(), List.of("from", "to", EDGE), upserts);
  }

  private static Upsert end(CollectionName collection, String argument, ObjectNode search) {
    return upsert(collection, new Given(argument, search), new Given("document_data", null));
  }

  /** Stricter than upsert-document, so that the same call always finds its document again. */
  private static Upsert upsert(CollectionName collection, Given search, Given data) {
    for (Given given : List.of(search, data)) {
      String problem = "has a _rev, which changes with every write; leave it out";
      Keys.require(!given.has("_rev"), given.argument(), problem);
    }
    for (Map.Entry<String, JsonNode> field : requireNonNull(search.fields()).properties()) {
      if (!field.getValue().isValueNode() || field.getValue().isNull()) {
        throw Keys.refusal(
            search.argument(),
            "has no text, number or boolean for %s; write a nested field as \"a.b\""
                .formatted(Json.quote(field.getKey())));
      }
    }
    Upsert upsert = new Upsert(collection, search, data, null);
    if (!upsert.canInsert()) {
      throw Keys.refusal(
          search.argument(),
          "has a value that its other fields or %s contradict, so the same call would not find the document again"
              .formatted(data.argument()));
    }
    return upsert;
  }

  /**
   * @param roles the name of each upsert in the result
   */
  private JsonNode run(Call call, boolean creates, List<String> roles, List<Upsert> upserts) {
    List<CollectionName> created = new ArrayList<>();
    try {
      for (int i = 0; i < upserts.size(); i++) {
        CollectionName collection = upserts.get(i).collection();
        if (prepare(call, collection, roles.get(i).equals(EDGE), creates)) {
          created.add(collection);
        }
      }
      ObjectNode data =
          runner.run(call, ChangeRunner.Origin.GRAPH, upserts, done -> answer(roles, done));
      return created.isEmpty() ? data : data.set("created_collections", Json.array(created));
    } catch (Failure e) {
      throw created.isEmpty()
          ? e
          : e.adding("The new collections %s stay, empty.".formatted(Json.array(created)));
    }
  }

  private static ObjectNode answer(List<String> roles, List<ChangeRunner.Done> done) {
    ObjectNode data = Json.object();
    for (int i = 0; i < roles.size(); i++) {
      data.putObject(roles.get(i))
          .put("outcome", done.get(i).outcome())
          .setAll(done.get(i).document());
    }
    return data;
  }

  /** Makes sure of a collection of the right type, and says whether it had to create it. */
  private static boolean prepare(Call call, CollectionName name, boolean edges, boolean creates) {
    Database database = call.database();
    int type = edges ? CollectionTypes.EDGE : CollectionTypes.DOCUMENT;
    try {
      if (Stored.about(database, name, "properties").path("type").asInt() == type) {
        return false;
      }
    } catch (Failure missing) {
      boolean firstWrite = creates && missing.errorNumber() == ErrorNumbers.DATABASE_NOT_FOUND;
      if (missing.code() != FailureCode.TOOL_ERROR && !firstWrite) {
        throw missing;
      }
      if (!creates) {
        throw missing.adding("Nothing was changed; set create_collections to make it.");
      }
      return create(call, name, type) || prepare(call, name, edges, false);
    }
    throw Keys.refusal(
        Json.quote(name),
        edges
            ? "is a document collection, so it cannot hold a relationship"
            : "is an edge collection, so it cannot hold an entity");
  }

  /** False if another call was first. */
  private static boolean create(Call call, CollectionName name, int type) {
    Request request =
        Request.post("_api", "collection").body(Json.object("name", name, "type", type));
    return unless(() -> call.database().administer(request), ErrorNumbers.DUPLICATE_NAME)
        .isPresent();
  }
}
