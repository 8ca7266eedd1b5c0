package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Deployment;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.store.Store;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Hot backups, held in memory. Restoring one restarts the server. */
public final class BackupApi {
  private record Backup(ObjectNode description, Runnable restore) {}

  private final Store store;
  private final Runnable restart;
  private final Map<String, Backup> backups = new ConcurrentHashMap<>();

  public BackupApi(Store store, Runnable restart) {
    this.store = store;
    this.restart = restart;
  }

  public void register(Router router) {
    Map<String, Function<JsonNode, Reply>> commands =
        Map.of(
            "create",
            this::create,
            "list",
            this::list,
            "restore",
            this::restore,
            "delete",
            this::delete);
    commands.forEach(
        (name, command) ->
            router.add(
                "POST /_admin/backup/" + name,
                request -> {
                  UserApi.requireAdministrator(request);
                  return command.apply(request.json());
                }));
  }

  private Reply create(JsonNode body) {
    String time = store.clock().instant().truncatedTo(ChronoUnit.SECONDS).toString();
    String label = body.path("label").asText("");
    String id =
        time.replace(':', '.')
            + "_"
            + (label.isEmpty()
                ? UUID.randomUUID().toString()
                : label.replaceAll("[^A-Za-z0-9._-]", "_"));
    int servers = store.deployment().cluster() ? Deployment.DB_SERVERS.size() : 1;
    int files =
        store.databases().stream().mapToInt(database -> database.collections().size()).sum();
    ObjectNode created =
        Json.object()
            .put("id", id)
            .put("datetime", time)
            .put("potentiallyInconsistent", false)
            .put("sizeInBytes", files * 4096L)
            .put("nrDBServers", servers)
            .put("nrFiles", files);
    ObjectNode description =
        created
            .deepCopy()
            .put("version", store.deployment().versionText())
            .put("available", true)
            .put("nrPiecesPresent", servers)
            .put("countIncludesFilesOnly", true);
    description.putArray("keys");
    backups.put(id, new Backup(description, store.checkpoint()));
    return Reply.result(201, created);
  }

  private Reply list(JsonNode body) {
    ObjectNode result =
        Json.object()
            .put("server", store.deployment().cluster() ? Deployment.COORDINATOR : "SNGL-0001");
    ObjectNode list = result.putObject("list");
    for (String id :
        new TreeSet<>(body.hasNonNull("id") ? Json.strings(body.path("id")) : backups.keySet())) {
      list.set(id, require(id).description());
    }
    return Reply.result(200, result);
  }

  private Reply restore(JsonNode body) {
    Backup backup = require(id(body));
    restart.run();
    backup.restore().run();
    return Reply.result(
        200, Json.object().put("previous", "/var/lib/arangodb3/backups/DIRECTORY_TO_DELETE"));
  }

  private Reply delete(JsonNode body) {
    require(id(body));
    backups.remove(id(body));
    return Reply.result(200, Json.object());
  }

  private Backup require(String id) {
    return Optional.ofNullable(backups.get(id)).orElseThrow(ErrorCode.NO_SUCH_HOT_BACKUP::error);
  }

  private static String id(JsonNode body) {
    if (!body.path("id").isTextual()) {
      throw ErrorCode.BAD_PARAMETER.withMessage("the backup's id must be a string");
    }
    return body.path("id").asText();
  }
}
