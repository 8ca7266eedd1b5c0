package io.arangomcp.operations.foxx;

import io.arangomcp.access.Database;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.operations.FoxxBundle;
import io.arangomcp.operations.Operations;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** arangodb-mcp's own Foxx service. */
public record OwnService(FoxxBundle bundle) {
  public ServiceDeployment deployment() {
    return new ServiceDeployment(
        FoxxBundle.MOUNT,
        new ServiceZip("the bundle", bundle.zip()),
        ServiceOptions.none(),
        HealthProbe.isBundle(bundle.fingerprint()));
  }

  /** Where scripts run in this database, and why. It asks what a call would ask. */
  public String status(Database database, Operations operations) {
    if (!database.server().version().hasJavaScript()) {
      return inWorker("ArangoDB " + database.server().version().text() + " has no Foxx");
    }
    if (!database.serverCode().isAllowed()) {
      return inWorker("the access rules cannot be enforced inside ArangoDB");
    }

    List<String> all =
        bundle.scripts().stream()
            .flatMap(script -> operations.foxxObstacle(database, script).stream())
            .toList();
    Set<String> obstacles = new LinkedHashSet<>(all);
    if (obstacles.size() == 1 && all.size() == bundle.scripts().size()) {
      return inWorker(all.getFirst());
    }
    StringBuilder status = new StringBuilder("the service at " + FoxxBundle.MOUNT);
    status.append(
        obstacles.isEmpty()
            ? " is up to date, and scripts run in Foxx"
            : " is not the one that this sidecar has");
    obstacles.forEach(reason -> status.append("\n  the worker is used, because ").append(reason));
    if (refusesTransactions(database)) {
      status.append(
          "\n  the worker is used for scripts that write, because the server has --javascript.transactions=false");
    }
    return status.toString();
  }

  private static String inWorker(String reason) {
    return "scripts run in the sidecar's worker, because " + reason;
  }

  private static boolean refusesTransactions(Database database) {
    Request nothing =
        Request.post("_api", "transaction")
            .body(Json.object("collections", Json.object(), "action", "function () {}"));
    return database.server().fetch(nothing.harmless()).status() == 403;
  }
}
