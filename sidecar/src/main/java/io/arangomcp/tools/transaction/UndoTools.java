package io.arangomcp.tools.transaction;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Undo;
import io.arangomcp.access.UndoLog;
import io.arangomcp.access.rules.Right;
import io.arangomcp.common.Failure;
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
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.Range;
import java.util.List;
import java.util.Optional;

/** Taking a committed write back. */
public final class UndoTools {
  record Listing(@Doc("Most changes.") @Default("20") @Range(min = 1, max = 200) int limit) {}

  record Named(@Doc("From a write's meta, or from list-changes.") String changeId) {}

  private final UndoLog log;

  public UndoTools(UndoLog log) {
    this.log = log;
  }

  public List<Tool<?>> all() {
    return List.of(
        Tool.named("list-changes", Listing.class)
            .purpose("List your own recent writes that undo-change can take back, newest first.")
            .reads(Category.TRANSACTION, Scope.DATABASE)
            .takes(SharedArgument.DATABASE_NAME)
            .runs(this::list),
        Tool.named("undo-change", Named.class)
            .purpose(
                "Put back the documents as they were before one of your writes, all or none. It refuses if any has changed since,"
                    + " so undo the newest first. Undoing an insert deletes, and needs a person's confirmation.")
            .policy(
                Category.TRANSACTION, Operation.WRITE, Risk.HIGH, Scope.DATABASE, LimitClass.BULK)
            .takes(SharedArgument.DRY_RUN, SharedArgument.MAX_CHANGES)
            .confirmedWhen(this::concern)
            .runs(
                (call, named) ->
                    Json.object("status", "The change was undone.", "undone", named.changeId())
                        .setAll(undo(call, named).run())));
  }

  private JsonNode list(Call call, Listing listing) {
    List<UndoLog.Change> changes = log.list(call.database());
    return Json.object(
        "changes",
        changes.stream().limit(listing.limit()).map(UndoLog.Change::summary).toList(),
        "has_more",
        changes.size() > listing.limit());
  }

  private Undo undo(Call call, Named named) {
    UndoLog.Change change = log.find(call.caller(), named.changeId());
    return new Undo(log, change, call.database(change.database()));
  }

  private Optional<Concern> concern(Call call, Named named) {
    List<Right> needs = undo(call, named).needs();
    for (Right right : needs) {
      String tool =
          switch (right) {
            case INSERT -> "create-document";
            case DELETE -> "delete-document";
            default -> "update-document";
          };
      if (!call.exposure().allows(call.caller(), tool)) {
        throw Failure.ofTool(
            "This undo would do the work of "
                + tool
                + ", which you do not have. Nothing was changed.");
      }
    }
    return needs.contains(Right.DELETE)
        ? Optional.of(Concern.ofData("undoing an insert deletes documents"))
        : Optional.empty();
  }
}
