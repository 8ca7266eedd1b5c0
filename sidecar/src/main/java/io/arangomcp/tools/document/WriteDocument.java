package io.arangomcp.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.DocumentOptions;
import io.arangomcp.access.Locks;
import io.arangomcp.access.Names;
import io.arangomcp.access.WriteScope;
import io.arangomcp.access.Written;
import io.arangomcp.common.Json;
import io.arangomcp.gate.Call;
import io.arangomcp.gate.Category;
import io.arangomcp.gate.Concern;
import io.arangomcp.gate.LimitClass;
import io.arangomcp.gate.Operation;
import io.arangomcp.gate.Risk;
import io.arangomcp.gate.Scope;
import io.arangomcp.gate.SharedArgument;
import io.arangomcp.gate.Tool;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.tools.Missing;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes of one document that the caller names. */
public final class WriteDocument {
  private static final String DATA = "document_data";

  record Creation(
      String collectionName,
      @Doc("The document. Without a _key it gets one; an edge needs _from and _to.")
          ObjectNode documentData) {
    Creation {
      Names.userCollection(collectionName);
      if (documentData.isEmpty()) {
        throw Keys.refusal(DATA, "is empty");
      }
      documentData = Keys.optional(collectionName, DATA, documentData);
    }
  }

  record Update(
      String collectionName,
      @Doc(
              "_key or _id, and the fields to set. Objects are merged, so nest to set an inner field. Nulls are stored. With _rev, only that revision is changed.")
          ObjectNode documentData,
      @Doc("Fields to remove; \"a.b\" is a nested field.") @Nullable List<String> removeFields) {
    Update {
      documentData =
          Keys.required(
              Names.userCollection(collectionName), DATA, Patches.checked(DATA, documentData));
    }
  }

  record Replacement(
      String collectionName,
      @Doc(
              "The whole new document, with its _key or _id. With _rev, only that revision is replaced.")
          ObjectNode documentData) {
    Replacement {
      Patches.withoutOperators(DATA, documentData);
      documentData = Keys.required(Names.userCollection(collectionName), DATA, documentData);
    }
  }

  record Deletion(
      String collectionName, @Doc("A _key, or an _id in this collection.") String documentKeyOrId) {
    Deletion {
      documentKeyOrId = Names.key(Names.userCollection(collectionName), documentKeyOrId);
    }
  }

  public static final Tool<?> CREATE =
      declare("create-document", Creation.class, Risk.MEDIUM)
          .purpose("Insert one new document. It fails if the key is taken.")
          .additive()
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
        .policy(Category.DOCUMENT, Operation.WRITE, risk, Scope.COLLECTION, LimitClass.STANDARD)
        .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID);
  }

  /**
   * Opens a write scope on one collection.
   *
   * @param severalRequests whether the work reads before it writes, and so needs a transaction
   */
  static <T> T inScope(
      Database database, String collection, boolean severalRequests, Function<WriteScope, T> work) {
    Locks locks = Locks.writing(collection);
    return Missing.checkingCollection(
        database,
        collection,
        () -> severalRequests ? database.write(locks, work) : database.writeOnce(locks, work));
  }

  private static JsonNode create(Call call, Creation given) {
    return write(call, given.collectionName(), given.documentData(), "created", WriteScope::insert);
  }

  private static JsonNode update(Call call, Update given) {
    String collection = given.collectionName();
    List<ObjectNode> patch = List.of(given.documentData());
    FieldRemoval removal = FieldRemoval.of(given.removeFields(), patch);
    return answer(
        "updated",
        inScope(
            call.database(),
            collection,
            !removal.isEmpty(),
            scope -> removal.update(scope, collection, patch).getFirst().orThrow()));
  }

  private static JsonNode replace(Call call, Replacement given) {
    return write(
        call, given.collectionName(), given.documentData(), "replaced", WriteScope::replace);
  }

  private static JsonNode delete(Call call, Deletion given) {
    ObjectNode selector = Json.object("_key", given.documentKeyOrId());
    return write(call, given.collectionName(), selector, "deleted", WriteScope::remove);
  }

  private static JsonNode write(
      Call call, String collection, ObjectNode item, String done, ScopeWrite write) {
    Function<WriteScope, Written> work =
        scope ->
            write
                .apply(scope, collection, List.of(item), DocumentOptions.DEFAULT)
                .getFirst()
                .orThrow();
    return answer(done, inScope(call.database(), collection, false, work));
  }

  private static JsonNode answer(String done, Written written) {
    return Json.object("status", "The document was " + done + ".", "metadata", written.metadata());
  }

  private interface ScopeWrite {
    List<Written> apply(
        WriteScope scope, String collection, List<ObjectNode> items, DocumentOptions options);
  }
}
