package io.arangomcp.tools.backup;

import static io.arangomcp.tools.Shapes.status;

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
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Shapes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hot backups, each of which holds the whole deployment. */
public final class BackupTools {
  private static final Map<String, String> SHAPE =
      Shapes.names(
          """
          id=backup_id potentiallyInconsistent sizeInBytes nrDBServers=dbserver_count
          nrFiles=file_count nrPiecesPresent=pieces_present
          """);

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

  public static final List<Tool<?>> ALL =
      List.of(
          Tool.named("create-backup", Creation.class)
              .purpose("Take a hot backup of the whole deployment. Writes pause briefly.")
              .administers(Category.BACKUP, Risk.HIGH, Reach.CLUSTER)
              .confirmedIf(
                  given -> Boolean.TRUE.equals(given.force()),
                  Concern.lasting("force aborts other clients' running transactions"))
              .runs(BackupTools::create),
          Tool.named("list-backups", Listing.class)
              .purpose("List the hot backups on the server, with their times and sizes.")
              .inspects(Category.BACKUP, Reach.CLUSTER)
              .lists("backups", BackupTools::list),
          Tool.named("restore-backup", Chosen.class)
              .purpose(
                  "Put every database back as a hot backup has it. Everything written since is lost, and ArangoDB restarts.")
              .administers(Category.BACKUP, Risk.CRITICAL, Reach.CLUSTER)
              .confirmed(
                  Concern.lasting(
                      "it discards everything written to any database since the backup"))
              .runs(BackupTools::restore),
          Tool.named("delete-backup", Chosen.class)
              .purpose("Delete a hot backup from the server.")
              .administers(Category.BACKUP, Risk.HIGH, Reach.CLUSTER)
              .confirmed(Concern.lasting("it deletes a backup"))
              .runs(BackupTools::delete));

  private BackupTools() {}

  private static JsonNode create(Call call, Creation given) {
    ObjectNode body =
        Json.objectWithoutNulls(
            "label", given.label(),
            "allowInconsistent", given.allowInconsistent(),
            "force", given.force(),
            "timeout", given.timeout());
    JsonNode backup = change(call, "create", body);
    String warning =
        backup.path("potentiallyInconsistent").asBoolean()
            ? " Writes could not be paused, so it may be inconsistent."
            : "";
    return status("The backup was created." + warning).set("backup", Shapes.renamed(backup, SHAPE));
  }

  private static JsonNode list(Call call, Listing given) {
    Request request = request("list", Json.objectWithoutNulls("id", given.backupId())).harmless();
    JsonNode found = result(() -> call.database().inspect(request));
    ObjectNode backups = Json.object();
    found.path("list").forEachEntry((id, backup) -> backups.set(id, Shapes.renamed(backup, SHAPE)));
    return Json.object("server", found.path("server"), "list", backups);
  }

  private static JsonNode restore(Call call, Chosen chosen) {
    JsonNode result = change(call, "restore", Json.object("id", chosen.backupId()));
    String restored = "Backup " + Json.quote(chosen.backupId()) + " was restored.";
    return status(restored + " ArangoDB restarts, so calls may fail for a moment.")
        .set("result", Json.of(result));
  }

  private static JsonNode delete(Call call, Chosen chosen) {
    change(call, "delete", Json.object("id", chosen.backupId()));
    return status("Backup " + Json.quote(chosen.backupId()) + " was deleted.");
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
