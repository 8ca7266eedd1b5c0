package io.arangomcp.tools.transaction;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.journal.Undo;
import io.arangomcp.access.journal.UndoLog;
import io.arangomcp.access.rules.Right;
import io.arangomcp.access.write.DocumentChange;
import io.arangomcp.access.write.UndoOffer;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.Range;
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
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Taking a committed write back. */
public final class UndoTools {
  record Listing(@Doc("Most changes.") @Default("20") @Range(min = 1, max = 200) int limit) {}

  record Named(@Doc("From a write's meta, or from list-changes.") String changeId) {}

  private static final String UNDO = "undo-change";

  /** The tool that would take back each kind of change. */
  private static final Map<DocumentChange.Kind, String> TWINS =
      Map.of(
          DocumentChange.Kind.INSERTED, "delete-document",
          DocumentChange.Kind.UPDATED, "update-document",
          DocumentChange.Kind.REMOVED, "create-document");

  private final UndoLog log;

  public UndoTools(UndoLog log) {
    this.log = log;
  }

  /** What this caller could take back, as the tools and the access rules stand. */
  public static UndoOffer offerTo(Call call) {
    return (rights, kinds) -> {
      if (!call.exposure().allows(call.caller(), UNDO)) {
        return Optional.of(UNDO + " is not enabled for this caller");
      }
      if (!kinds.isEmpty()
          && !(rights.has(Right.READ)
              && kinds.stream().map(Undo::rightFor).allMatch(rights::has))) {
        return Optional.of("the access rules would not let this caller put the documents back");
      }
      return call.exposure()
          .deniedAmong(twins(kinds))
          .map(twin -> "its undo would do the work of " + twin + ", which is denied");
    };
  }

  private static List<String> twins(Set<DocumentChange.Kind> kinds) {
    return kinds.stream().map(TWINS::get).toList();
  }

  public List<Tool<?>> all() {
    return List.of(
        Tool.named("list-changes", Listing.class)
            .purpose("List your own recent writes that undo-change can take back, newest first.")
            .reads(Category.TRANSACTION, Reach.DATABASE)
            .takes(SharedArgument.DATABASE_NAME)
            .is(Trait.IN_RAG)
            .pages("changes")
            .runs(this::list),
        Tool.named(UNDO, Named.class)
            .purpose(
                "Put back the documents as they were before one of your writes, all or none. It refuses if any has changed since,"
                    + " so undo the newest first. Undoing an insert deletes, and needs a person's confirmation.")
            .policy(Category.TRANSACTION, Effect.WRITE, Risk.HIGH, Reach.DATABASE, LimitClass.BULK)
            .takes(SharedArgument.DRY_RUN, SharedArgument.MAX_CHANGES)
            .is(Trait.IN_RAG, Trait.FINDS_OWN_DATABASE)
            .standsFor((call, named) -> twins(undo(call, named).kinds()))
            .confirmedWhen(this::concern)
            .runs(
                (call, named) ->
                    Json.object("status", "The change was undone.", "undone", named.changeId())
                        .setAll(undo(call, named).run().toJson())));
  }

  private JsonNode list(Call call, Listing listing) {
    List<UndoLog.Change> changes = log.list(call.caller(), call.database().rights());
    return Json.object(
        "changes",
        changes.stream().limit(listing.limit()).map(UndoLog.Change::summary).toList(),
        "has_more",
        changes.size() > listing.limit());
  }

  private Undo undo(Call call, Named named) {
    UndoLog.Change change = log.find(call.caller(), named.changeId());
    return new Undo(log, change, call.database(change.database()).writer());
  }

  private Optional<Concern> concern(Call call, Named named) {
    return undo(call, named).kinds().contains(DocumentChange.Kind.INSERTED)
        ? Optional.of(Concern.ofData("undoing an insert deletes documents"))
        : Optional.empty();
  }
}
