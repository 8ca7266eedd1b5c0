package io.arangomcp.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Right;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Updates the one document that matches, or inserts one. */
public final class UpsertDocument {
  record Arguments(
      CollectionName collectionName,
      @Doc("{field: value} that at most one document matches; \"a.b\" is a nested field.")
          ObjectNode searchFields,
      @Doc(
              "Inserted with the search fields if nothing matches. With _rev, only that revision is changed.")
          ObjectNode documentData,
      @Doc("Merged into the match. Omit to merge document_data.")
          @Nullable ObjectNode updateData) {}

  private UpsertDocument() {}

  public static Tool<?> tool(ChangeRunner runner) {
    return WriteDocument.declare("upsert-document", Arguments.class, Risk.MEDIUM)
        .purpose(
            "Update the document that matches search_fields, or insert one if none does. Safe to repeat, and to run concurrently.")
        .checks((call, _) -> call.database().rights().require(Right.INSERT, Right.UPDATE))
        .runs((call, given) -> run(runner, call, given));
  }

  private static JsonNode run(ChangeRunner runner, Call call, Arguments given) {
    Upsert upsert =
        new Upsert(
            given.collectionName(),
            new Upsert.Given("search_fields", given.searchFields()),
            new Upsert.Given("document_data", given.documentData()),
            given.updateData());
    return runner.run(
        call, ChangeRunner.Origin.DOCUMENT, List.of(upsert), done -> answer(done.getFirst()));
  }

  private static ObjectNode answer(ChangeRunner.Done done) {
    boolean inserted = done.action().equals("insert");
    return Json.object(
        "status",
        "The document was " + (inserted ? "inserted" : done.outcome()) + ".",
        "was_insert",
        inserted,
        "document",
        done.document());
  }
}
