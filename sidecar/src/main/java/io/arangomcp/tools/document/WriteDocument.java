package io.arangomcp.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.access.channel.Written;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.write.DocumentOptions;
import io.arangomcp.access.write.WriteScope;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes of one document that the caller names. */
public final class WriteDocument {
  private static final String DATA = "document_data";

  record Creation(
      CollectionName collectionName,
      @Doc("The document. Without a _key it gets one; an edge needs _from and _to.")
          ObjectNode documentData) {
    Creation {
      if (documentData.isEmpty()) {
        throw Keys.refusal(DATA, "is empty");
      }
      documentData = Keys.optional(collectionName, DATA, documentData);
    }
  }

  record Update(
      CollectionName collectionName,
      @Doc(
              "_key or _id, and the fields to set. Objects are merged, so nest to set an inner field. Nulls are stored. With _rev, only that revision is changed.")
          ObjectNode documentData,
      @Doc("Fields to remove; \"a.b\" is a nested field.") @Nullable List<String> removeFields) {
    Update {
      documentData = Keys.required(collectionName, DATA, Patches.checked(DATA, documentData));
    }
  }

  record Replacement(
      CollectionName collectionName,
      @Doc(
              "The whole new document, with its _key or _id. With _rev, only that revision is replaced.")
          ObjectNode documentData) {
    Replacement {
      Patches.withoutOperators(DATA, documentData);
      documentData = Keys.required(collectionName, DATA, documentData);
    }
  }

  record Deletion(
      CollectionName collectionName,
      @Doc("A _key, or an _id in this collection.") String documentKeyOrId) {
    Deletion {
      documentKeyOrId = collectionName.key(documentKeyOrId);
    }
  }

  public static final Tool<?> CREATE =
      declare("create-document", Creation.class, Risk.MEDIUM)
          .purpose("Insert one new document. It fails if the key is taken.")
          .is(Trait.ADDITIVE)
          .runs(WriteDocument::create);

  public static final Tool<?> UPDATE =
      declare("update-document", Update.class, Risk.MEDIUM)
          .purpose("Set or remove some fields of one document, keeping the others.")
          .runs(WriteDocument::update);

  public static final Tool<?> REPLACE =
      declare("replace-document", Replacement.class, Risk.HIGH)
          .purpose(
              "Overwrite one document; fields that are not given are lost. To keep them, use update-document.")
          .runs(WriteDocument::replace);

  public static final Tool<?> DELETE =
      declare("delete-document", Deletion.class, Risk.HIGH)
          .purpose("Delete one document. Edges that point to it stay.")
          .confirmed(Concern.ofData("it deletes a document"))
          .runs(WriteDocument::delete);

  private WriteDocument() {}

  static <A extends Record> Tool.Builder<A> declare(String name, Class<A> arguments, Risk risk) {
    return Tool.named(name, arguments)
        .policy(Category.DOCUMENT, Effect.WRITE, risk, Reach.COLLECTION, LimitClass.STANDARD)
        .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID);
  }

  private static JsonNode create(Call call, Creation given) {
    return write(call, given.collectionName(), given.documentData(), "created", WriteScope::insert);
  }

  private static JsonNode update(Call call, Update given) {
    FieldRemoval removal = FieldRemoval.of(given.removeFields(), List.of(given.documentData()));
    return write(
        call,
        given.collectionName(),
        given.documentData(),
        "updated",
        (scope, collection, patch, _) -> removal.update(scope, collection, patch));
  }

  private static JsonNode replace(Call call, Replacement given) {
    return write(
        call, given.collectionName(), given.documentData(), "replaced", WriteScope::replace);
  }

  private static JsonNode delete(Call call, Deletion given) {
    return write(
        call,
        given.collectionName(),
        Json.object("_key", given.documentKeyOrId()),
        "deleted",
        WriteScope::remove);
  }

  private static JsonNode write(
      Call call, CollectionName collection, ObjectNode item, String done, ScopeWrite write) {
    Function<WriteScope, Written> work =
        scope ->
            write
                .apply(scope, collection, List.of(item), DocumentOptions.DEFAULT)
                .getFirst()
                .orThrow();
    // Without a revision to keep to, the write is as good after another writer's as before it.
    Written written =
        call.database()
            .retrying(
                _ -> !item.has("_rev"),
                () -> call.database().write(Locks.writing(collection), work));
    return Json.object("status", "The document was " + done + ".", "metadata", written.metadata());
  }

  private interface ScopeWrite {
    List<Written> apply(
        WriteScope scope,
        CollectionName collection,
        List<ObjectNode> items,
        DocumentOptions options);
  }
}
