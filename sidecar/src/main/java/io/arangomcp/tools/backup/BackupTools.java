package io.arangomcp.tools.backup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.Names;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Shapes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hot backups, each of which holds the whole deployment. */
public final class BackupTools {
  private static final Map<String, String> SHAPE =
      Map.of(
          "id", "backup_id",
          "potentiallyInconsistent", "potentially_inconsistent",
          "sizeInBytes", "size_in_bytes",
          "nrDBServers", "dbserver_count",
          "nrFiles", "file_count",
          "nrPiecesPresent", "pieces_present");

  /** Both are HTTP statuses that ArangoDB gives as error numbers for a route that it lacks. */
  private static final Set<Integer> NO_SUCH_ROUTE = Set.of(404, 501);

  record Creation(
      @Doc("Becomes part of the backup's id.") @Nullable String label,
      @Doc("Go ahead even if writes cannot be paused in time.") @Nullable Boolean allowInconsistent,
      @Doc("Abort running transactions to pause writes; needs a person's confirmation.")
          @Nullable Boolean force,
      @Doc("Seconds to wait for writes to pause.") @Range(min = 0) @Nullable Integer timeout) {}

  record Listing(@Doc("Omit for all.") @Nullable String backupId) {}

  record Chosen(@Doc("As list-backups gives it.") String backupId) {
    Chosen {
      Names.checked("backup", backupId);
    }
  }

  private static final Tool<?> CREATE =
      declare("create-backup", Creation.class, Risk.HIGH)
          .purpose("Take a hot backup of the whole deployment. Writes pause briefly.")
          .confirmedWhen(
              (_, arguments) ->
                  Boolean.TRUE.equals(arguments.force())
                      ? Optional.of(
                          Concern.lasting("force aborts other clients' running transactions"))
                      : Optional.empty())
          .runs(BackupTools::create);

  private static final Tool<?> LIST =
      Tool.named("list-backups", Listing.class)
          .purpose("List the hot backups on the server, with their times and sizes.")
          .reads(Category.BACKUP, Reach.CLUSTER)
          .takes(SharedArgument.DATABASE_NAME)
          .pages("backups")
          .runs(BackupTools::list);

  private static final Tool<?> RESTORE =
      declare("restore-backup", Chosen.class, Risk.CRITICAL)
          .purpose(
              "Put every database back as a hot backup has it. Everything written since is lost, and ArangoDB restarts.")
          .confirmed(
              Concern.lasting("it discards everything written to any database since the backup"))
          .runs(
              (call, chosen) ->
                  Json.object(
                      "status",
                      "Backup "
                          + Json.quote(chosen.backupId())
                          + " was restored. ArangoDB restarts, so calls may fail for a moment.",
                      "result",
                      change(call, "restore", Json.object("id", chosen.backupId()))));

  private static final Tool<?> DELETE =
      declare("delete-backup", Chosen.class, Risk.HIGH)
          .purpose("Delete a hot backup from the server.")
          .confirmed(Concern.lasting("it deletes a backup"))
          .runs(BackupTools::delete);

  public static final List<Tool<?>> ALL = List.of(CREATE, LIST, RESTORE, DELETE);

  private BackupTools() {}

  private static <A extends Record> Tool.Builder<A> declare(
      String name, Class<A> arguments, Risk risk) {
    return Tool.named(name, arguments)
        .policy(Category.BACKUP, Effect.ADMIN, risk, Reach.CLUSTER, LimitClass.CONTROL)
        .takes(SharedArgument.DATABASE_NAME);
  }

  private static JsonNode create(Call call, Creation arguments) {
    JsonNode backup =
        change(
            call,
            "create",
            Json.objectWithoutNulls(
                "label", arguments.label(),
                "allowInconsistent", arguments.allowInconsistent(),
                "force", arguments.force(),
                "timeout", arguments.timeout()));
    String warning =
        backup.path("potentiallyInconsistent").asBoolean()
            ? " Writes could not be paused, so it may be inconsistent."
            : "";
    return Json.object(
        "status", "The backup was created." + warning, "backup", Shapes.renamed(backup, SHAPE));
  }

  private static JsonNode list(Call call, Listing arguments) {
    Request request =
        request("list", Json.objectWithoutNulls("id", arguments.backupId())).harmless();
    JsonNode found = result(() -> call.database().inspect(request));
    ObjectNode backups = Json.object();
    found.path("list").forEachEntry((id, backup) -> backups.set(id, Shapes.renamed(backup, SHAPE)));
    return Json.object("backups", Json.object("server", found.path("server"), "list", backups));
  }

  private static JsonNode delete(Call call, Chosen chosen) {
    change(call, "delete", Json.object("id", chosen.backupId()));
    return Json.object("status", "Backup " + Json.quote(chosen.backupId()) + " was deleted.");
  }

  private static JsonNode change(Call call, String command, ObjectNode body) {
    return result(() -> call.database().administer(request(command, body)));
  }

  private static Request request(String command, ObjectNode body) {
    return Request.post("_admin", "backup", command).body(body);
  }

  private static JsonNode result(Supplier<JsonNode> send) {
    try {
      return send.get().path("result");
    } catch (Failure e) {
      // An unknown backup can be a 404 too, but then the message is not about the path.
      boolean absent =
          NO_SUCH_ROUTE.contains(e.errorNumber())
              && (e.httpStatus() == 501 || e.getMessage().contains("unknown path"));
      throw absent
          ? Failure.ofTool(
              "This server has no hot backups: they need the Enterprise Edition, or ArangoDB 3.12.5 or later, with --backup.api-enabled. Use arangodump instead.")
          : e;
    }
  }
}
