package io.arangomcp.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.DocumentOptions;
import io.arangomcp.access.Names;
import io.arangomcp.access.WriteScope;
import io.arangomcp.access.Written;
import io.arangomcp.access.rules.Right;
import io.arangomcp.common.Json;
import io.arangomcp.gate.Call;
import io.arangomcp.gate.Risk;
import io.arangomcp.gate.Tool;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.tools.DocumentFilter;
import io.arangomcp.tools.FieldPath;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Updates the one document that matches, or inserts one. */
public final class UpsertDocument {
  private static final DocumentOptions RETURNING_NEW =
      DocumentOptions.DEFAULT.returning(true, false);

  record Arguments(
      String collectionName,
      @Doc("{field: value} that at most one document matches; \"a.b\" is a nested field.")
          ObjectNode searchFields,
      @Doc("Inserted as it is if nothing matches, so include the search fields.")
          ObjectNode documentData,
      @Doc("Merged into the match. Omit to merge document_data.") @Nullable ObjectNode updateData) {
    Arguments {
      searchFields = DocumentFilter.ofExample(searchFields);
      documentData =
          Keys.optional(Names.userCollection(collectionName), "document_data", documentData);
    }

    ObjectNode patch() {
      ObjectNode patch =
          Json.object()
              .setAll(updateData == null || updateData.isEmpty() ? documentData : updateData);
      return patch.without("_id");
    }
  }

  public static final Tool<?> TOOL =
      WriteDocument.declare("upsert-document", Arguments.class, Risk.MEDIUM)
          .purpose(
              "Update the document that matches search_fields, or insert one if none does. Without a unique index on those fields, parallel calls may each insert.")
          .checks((call, _) -> call.database().rights().require(Right.INSERT, Right.UPDATE))
          .runs(UpsertDocument::run);

  private UpsertDocument() {}

  private static JsonNode run(Call call, Arguments arguments) {
    DocumentFilter filter =
        DocumentFilter.required("doc", "search_fields", arguments.searchFields());
    // Refused outside the scope, which has written nothing, so that a caller's transaction stays
    // open.
    return WriteDocument.inScope(
            call.database(),
            arguments.collectionName(),
            true,
            scope -> upsert(scope, filter, arguments))
        .orElseThrow(
            () ->
                Keys.refusal(
                    "search_fields",
                    "matches more than one document; add a field that tells them apart, or use update-documents-bulk with filters"));
  }

  private static Optional<JsonNode> upsert(
      WriteScope scope, DocumentFilter filter, Arguments arguments) {
    String collection = arguments.collectionName();
    List<ObjectNode> matches = Matches.find(scope, collection, filter, 1);
    if (matches.size() > 1) {
      return Optional.empty();
    }
    boolean inserts = matches.isEmpty();
    List<Written> outcome =
        inserts
            ? scope.insert(collection, List.of(arguments.documentData()), RETURNING_NEW)
            : scope.update(
                collection,
                List.<ObjectNode>of(arguments.patch().setAll(matches.getFirst())),
                RETURNING_NEW);
    JsonNode stored = outcome.getFirst().orThrow().reply().path("new");
    String status = inserts ? "The document was inserted." : "The document was updated.";
    if (inserts
        && arguments
            .searchFields()
            .propertyStream()
            .anyMatch(
                field ->
                    !field.getValue().isNull()
                        && FieldPath.parse(field.getKey()).in(stored).isMissingNode())) {
      status += " It lacks some of search_fields, so the same call would insert another.";
    }
    return Optional.of(Json.object("status", status, "was_insert", inserts, "document", stored));
  }
}
