package io.arangomcp.tools.document;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.access.channel.Written;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.write.DocumentOptions;
import io.arangomcp.access.write.WriteScope;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.DocumentFilter;
import io.arangomcp.tools.UnknownFields;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes of many documents.
 *
 * <p>The items of a list stand or fall alone, unless the call is in the caller's transaction, which
 * any failure aborts. A write by filter is all or nothing: it finds its keys in its own transaction
 * and then writes by key, so its scope knows every document that it changes.
 */
public final class WriteDocumentsBulk {
  private static final String LIST = "documents_data";

  /** Writes these items, each of which names its document. */
  private interface Writer extends BiFunction<WriteScope, List<ObjectNode>, List<Written>> {}

  record Creation(
      CollectionName collectionName,
      @Doc("The documents, at most 1,000.") List<ObjectNode> documentsData) {
    Creation {
      documentsData =
          items(documentsData, (argument, item) -> Keys.optional(collectionName, argument, item));
    }
  }

  record Update(
      CollectionName collectionName,
      @Doc("Patches, each with its _key or _id, as for update-document.")
          @Nullable List<ObjectNode> documentsData,
      @Doc("In place of documents_data: {field: value}, matching at most 1,000 documents.")
          @Nullable ObjectNode filters,
      @Doc("With filters: the fields to set in every match.") @Nullable ObjectNode updateData,
      @Doc("Fields to remove from every document; \"a.b\" is a nested field.")
          @Nullable List<String> removeFields) {
    Update {
      documentsData = listOrFilter(collectionName, documentsData, filters);
      documentsData = documentsData == null ? null : items(documentsData, Patches::checked);
      updateData = updateData == null ? null : Patches.checked("update_data", updateData);
      if (documentsData != null && updateData != null && !updateData.isEmpty()) {
        throw Keys.refusal(
            "update_data", "goes with filters; in documents_data each item holds its own fields");
      }
      if (documentsData == null
          && (updateData == null || updateData.isEmpty())
          && (removeFields == null || removeFields.isEmpty())) {
        throw Keys.refusal("filters", "needs update_data or remove_fields to say what to change");
      }
      if (updateData != null && Stream.of("_key", "_id", "_rev").anyMatch(updateData::has)) {
        throw Keys.refusal("update_data", "cannot set _key, _id or _rev");
      }
    }
  }

  record Deletion(
      CollectionName collectionName,
      @Doc(
              "Objects with a _key or _id, and perhaps a _rev that must still hold. Other fields are ignored.")
          @Nullable List<ObjectNode> documentsData,
      @Doc("In place of documents_data: {field: value}, matching at most 1,000 documents.")
          @Nullable ObjectNode filters) {
    Deletion {
      documentsData = listOrFilter(collectionName, documentsData, filters);
    }
  }

  public static final Tool<?> CREATE =
      declare("create-documents-bulk", Creation.class, Risk.HIGH)
          .purpose(
              "Insert many documents. Each succeeds or fails alone, and the reply gives each outcome in order.")
          .is(Trait.ADDITIVE)
          .runs(WriteDocumentsBulk::create);

  public static final Tool<?> UPDATE =
      declare("update-documents-bulk", Update.class, Risk.HIGH)
          .purpose(
              "Set or remove fields in many documents: a list of patches, each succeeding or failing alone, or every match of filters, all or nothing, with a person's confirmation.")
          .checks(
              (call, given) -> requireKnownFields(call, given.collectionName(), given.filters()))
          .confirmedWhen(
              (_, arguments) ->
                  Optional.of(Concern.ofData("it overwrites every document that the filters match"))
                      .filter(_ -> arguments.documentsData() == null))
          .runs(WriteDocumentsBulk::update);

  public static final Tool<?> DELETE =
      declare("delete-documents-bulk", Deletion.class, Risk.CRITICAL)
          .purpose(
              "Delete many documents: a list, each succeeding or failing alone, or every match of filters, all or nothing.")
          .checks(
              (call, given) -> requireKnownFields(call, given.collectionName(), given.filters()))
          .confirmed(Concern.ofData("it deletes documents"))
          .runs(WriteDocumentsBulk::delete);

  private WriteDocumentsBulk() {}

  private static <A extends Record> Tool.Builder<A> declare(
      String name, Class<A> arguments, Risk risk) {
    return WriteDocument.declare(name, arguments, risk)
        .policy(Category.DOCUMENT, Effect.WRITE, risk, Reach.COLLECTION, LimitClass.BULK);
  }

  private static JsonNode create(Call call, Creation arguments) {
    CollectionName collection = arguments.collectionName();
    return byList(
        call,
        collection,
        arguments.documentsData(),
        "created",
        (scope, documents) -> scope.insert(collection, documents, DocumentOptions.DEFAULT));
  }

  private static JsonNode update(Call call, Update arguments) {
    CollectionName collection = arguments.collectionName();
    List<ObjectNode> patches = arguments.documentsData();
    if (patches != null) {
      FieldRemoval removal = FieldRemoval.of(arguments.removeFields(), patches);
      return byList(
          call,
          collection,
          patches,
          "updated",
          (scope, items) -> removal.update(scope, collection, items));
    }
    ObjectNode patch = requireNonNullElse(arguments.updateData(), Json.object());
    FieldRemoval removal = FieldRemoval.of(arguments.removeFields(), List.of(patch));
    return byFilter(
        call,
        collection,
        requireNonNull(arguments.filters()),
        "updated",
        (scope, matches) ->
            removal.update(
                scope,
                collection,
                matches.stream().<ObjectNode>map(match -> match.setAll(patch)).toList()));
  }

  private static JsonNode delete(Call call, Deletion arguments) {
    CollectionName collection = arguments.collectionName();
    Writer remove =
        (scope, items) ->
            scope.remove(
                collection,
                items.stream().map(item -> item.retain("_key", "_rev")).toList(),
                DocumentOptions.DEFAULT);
    List<ObjectNode> selectors = arguments.documentsData();
    return selectors == null
        ? byFilter(call, collection, requireNonNull(arguments.filters()), "deleted", remove)
        : byList(call, collection, selectors, "deleted", remove);
  }

  private static JsonNode byList(
      Call call, CollectionName collection, List<ObjectNode> items, String done, Writer writer) {

    Database database = call.database();
    return database
        .write(
            Locks.writing(collection),
            scope -> {
              BulkOutcome outcome = new BulkOutcome(items, writer.apply(scope, items), done);
              return database.writer().isInTransaction() ? outcome.allOrNothing() : outcome;
            })
        .result();
  }

  private static void requireKnownFields(
      Call call, CollectionName collection, @Nullable ObjectNode filters) {
    for (DocumentFilter.Equality equality : DocumentFilter.equalities(filters)) {
      UnknownFields.inWrite(call.database(), collection, equality)
          .ifPresent(
              unknown -> {
                throw unknown.refusal("correct it, or leave it out of filters");
              });
    }
  }

  private static JsonNode byFilter(
      Call call, CollectionName collection, ObjectNode filters, String done, Writer writer) {
    DocumentFilter filter = DocumentFilter.required("doc", "filters", filters);

    int most = call.rowLimit();
    Optional<BulkOutcome> outcome =
        call.database()
            .write(
                Locks.writing(collection),
                scope -> {
                  List<ObjectNode> matches =
                      filter.revisions(new Database(scope.writer()), collection, most + 1);
                  return matches.size() > most
                      ? Optional.empty()
                      : Optional.of(
                          new BulkOutcome(matches, writer.apply(scope, matches), done)
                              .allOrNothing());
                });
    // Refused outside the scope, which has written nothing, so that a caller's transaction stays
    // open.
    return outcome
        .orElseThrow(
            () ->
                Failure.ofLimit(
                    FailureCode.BULK_INPUT_LIMIT_EXCEEDED,
                    "The filters match more than %d documents. Nothing was changed; narrow them, or use execute-aql-query."
                        .formatted(most),
                    "bulk_items",
                    most,
                    most + 1L))
        .result();
  }

  /**
   * The items with their keys, or null if the filters select the documents. Clients send an unused
   * one empty.
   */
  private static @Nullable List<ObjectNode> listOrFilter(
      CollectionName collection, @Nullable List<ObjectNode> list, @Nullable ObjectNode filters) {
    boolean hasList = list != null && !list.isEmpty();
    boolean hasFilter = filters != null && !filters.isEmpty();
    if (hasList == hasFilter) {
      throw Failure.ofTool(
          hasList
              ? "Give documents_data or filters, not both. Nothing was changed."
              : "Give documents_data with at least one item, or filters with at least one field. Nothing was changed.");
    }
    return hasList
        ? items(requireNonNull(list), (argument, item) -> Keys.required(collection, argument, item))
        : null;
  }

  private static List<ObjectNode> items(
      List<ObjectNode> given, BiFunction<String, ObjectNode, ObjectNode> keyed) {
    if (given.isEmpty()) {
      throw Keys.refusal(LIST, "is empty");
    }
    return IntStream.range(0, given.size())
        .mapToObj(i -> keyed.apply(LIST + "[" + i + "]", given.get(i)))
        .toList();
  }
}
