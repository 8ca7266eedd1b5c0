package io.arangomcp.tools.transaction;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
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
import io.arangomcp.tools.DeniedWork;
import io.arangomcp.tools.document.ChangeRunner;
import java.util.List;
import java.util.Optional;

/** Document writes over several collections, all or nothing. */
public final class ApplyChanges {
  record Arguments(
      @Doc(
              "The steps, in order. Each has action (insert, update, replace, upsert or remove) and collection_name, and as needed: document_key, document_data, search_fields and update_data (upsert), expected_rev, label. Any value, such as _from, may be {\"$step_id\": LABEL} or {\"$step_key\": LABEL} for the document of an earlier step.")
          List<ObjectNode> changes) {}

  private ApplyChanges() {}

  public static Tool<?> tool(ChangeRunner runner) {
    return Tool.named("apply-changes", Arguments.class)
        .purpose(
            "Apply several document writes over any collections, all or nothing, such as new documents with the edges between them. A remove needs a person's confirmation.")
        .policy(Category.TRANSACTION, Operation.WRITE, Risk.HIGH, Scope.DATABASE, LimitClass.BULK)
        .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID)
        .checks(ApplyChanges::check)
        .confirmedWhen((_, arguments) -> concern(new ChangeList(arguments.changes())))
        .runs(
            (call, arguments) ->
                runner.run(
                    call,
                    ChangeRunner.Origin.LIST,
                    new ChangeList(arguments.changes()).steps(),
                    ApplyChanges::answer));
  }

  private static void check(Call call, Arguments arguments) {
    for (ChangeList.Action action : new ChangeList(arguments.changes()).actions()) {
      DeniedWork.refuse(call, "The action " + Texts.lowerCase(action), List.of(action.tool));
    }
  }

  private static Optional<Concern> concern(ChangeList changes) {
    return changes.actions().contains(ChangeList.Action.REMOVE)
        ? Optional.of(Concern.ofData("it removes documents"))
        : Optional.empty();
  }

  private static ObjectNode answer(List<ChangeRunner.Done> steps) {
    ArrayNode results = Json.array();
    steps.forEach(step -> results.addObject().put("action", step.action()).setAll(step.document()));
    return Json.object("applied", results.size(), "results", results);
  }
}
