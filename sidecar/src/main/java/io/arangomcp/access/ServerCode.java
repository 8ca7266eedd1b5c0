package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.arango.Reply;
import io.arangomcp.arango.Request;
import io.arangomcp.arango.ServerJob;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;

/** JavaScript that one call runs inside ArangoDB: a Foxx service, or a JavaScript transaction. */
public final class ServerCode {
  private final Database database;

  ServerCode(Database database) {
    this.database = database;
  }

  /**
   * Whether this call may run any. There it cannot join a transaction, and nothing that {@link
   * Database} or a {@link WriteScope} enforces applies to it.
   */
  public boolean isAllowed() {
    return !database.isInTransaction()
        && !database.countsChangesFirst()
        && !database.rights().narrowed();
  }

  /** Sends a request to a Foxx service, and gives its answer whatever the status. */
  public Reply callService(Request request) {
    if (!request.isHarmless()) {
      database.requireWritable();
    }
    requireAllowed();
    return database.client().send(database.name(), request, database.deadline());
  }

  /**
   * Runs one of ArangoDB's JavaScript transactions as a job that is cancelled at the deadline, and
   * gives its answer whatever the status.
   *
   * @param definition its action, parameters and options
   */
  public Reply runTransaction(Locks locks, ObjectNode definition) {
    database.requireWritable();
    requireAllowed();
    ObjectNode body =
        Json.object("collections", locks.toJson(), "lockTimeout", ScopeRunner.LOCK_TIMEOUT_SECONDS)
            .setAll(definition);
    return ServerJob.run(
        database.client(),
        database.name(),
        Request.post("_api", "transaction").body(body),
        database.deadline());
  }

  /**
   * Notes a write that was committed inside ArangoDB, for its undo record.
   *
   * @param report as for {@link WriteScope#reporting}; without one the write cannot be undone
   */
  public void committed(JsonNode report) {
    Changes changes = new Changes();
    if (report.isArray()) {
      changes.addReported(report);
      OwnKeys.afterReport(database, changes);
    } else {
      changes.cannotBeUndone("ArangoDB does not say which documents it changed");
    }
    database.terms().committed(database.name(), changes);
  }

  private void requireAllowed() {
    if (!isAllowed()) {
      throw Failure.ofTool("This call may not run code inside ArangoDB, so nothing was run.");
    }
  }
}
