package io.arangomcp.tools.knowledge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.Right;
import io.arangomcp.common.Json;
import io.arangomcp.config.LimitSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.gate.Call;
import io.arangomcp.gate.Category;
import io.arangomcp.gate.LimitClass;
import io.arangomcp.gate.Operation;
import io.arangomcp.gate.Risk;
import io.arangomcp.gate.Scope;
import io.arangomcp.gate.SharedArgument;
import io.arangomcp.gate.Tool;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.operations.Operations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds to a knowledge graph without making duplicates. */
public final class UpsertTools {
  static final String CREATES = "Create a collection that does not exist yet.";

  record Entity(
      String collectionName,
      @Doc("{field: value} that identifies it: few and stable. \"a.b\" is a nested field.")
          ObjectNode searchFields,
      @Doc("Its other fields, merged into what it has.") @Nullable ObjectNode documentData,
      @Doc(CREATES) @Default("false") boolean createCollections) {}

  record Relationship(
      String edgeCollectionName,
      String fromCollectionName,
      @Doc("{field: value} that identifies the entity it starts at.") ObjectNode fromSearchFields,
      String toCollectionName,
      @Doc("Likewise, for the one it ends at.") ObjectNode toSearchFields,
      @Doc("Tells apart edges between the same two, such as {\"type\": \"owns\"}.")
          @Nullable ObjectNode edgeSearchFields,
      @Doc("The edge's other fields, merged into what it has.") @Nullable ObjectNode edgeData,
      @Doc(CREATES) @Default("false") boolean createCollections) {}

  private final Operations operations;
  private final int mostScanned;

  public UpsertTools(Operations operations, Settings settings) {
    this.operations = operations;
    this.mostScanned = settings.get(LimitSettings.SCAN_DOCUMENTS);
  }

  public List<Tool<?>> all() {
    return List.of(
        writing(Tool.named("upsert-entity", Entity.class))
            .purpose(
                "Find the one vertex that has search_fields and merge document_data into it, or else create it. Safe to repeat, and to run concurrently.")
            .standsFor("upsert-document")
            .runs(this::entity),
        writing(Tool.named("upsert-relationship", Relationship.class))
            .purpose(
                "Find or create two vertices, and one directed edge between them, all or nothing. Safe to repeat, and to run concurrently.")
            .standsFor("upsert-document", "create-edge")
            .runs(this::relationship));
  }

  private static <A> Tool.Builder<A> writing(Tool.Builder<A> tool) {
    return tool.policy(
            Category.KNOWLEDGE, Operation.WRITE, Risk.MEDIUM, Scope.DATABASE, LimitClass.STANDARD)
        .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID)
        .needs(Right.READ, Right.INSERT, Right.UPDATE);
  }

  private JsonNode entity(Call call, Entity given) {
    Element vertex =
        Element.vertex(
            given.collectionName(), "search_fields", given.searchFields(), given.documentData());
    Upsert upsert = new Upsert(operations, call, mostScanned, given.createCollections());
    return upsert.explaining(Json.object("entity", upsert.run(List.of(vertex)).at("/vertices/0")));
  }

  private JsonNode relationship(Call call, Relationship given) {
    List<Element> elements =
        List.of(
            Element.vertex(
                given.fromCollectionName(), "from_search_fields", given.fromSearchFields(), null),
            Element.vertex(
                given.toCollectionName(), "to_search_fields", given.toSearchFields(), null),
            Element.edge(given.edgeCollectionName(), given.edgeSearchFields(), given.edgeData()));
    Upsert upsert = new Upsert(operations, call, mostScanned, given.createCollections());
    JsonNode done = upsert.run(elements);
    return upsert.explaining(
        Json.object(
            "from",
            done.at("/vertices/0"),
            "to",
            done.at("/vertices/1"),
            "edge",
            done.path("edge")));
  }
}
