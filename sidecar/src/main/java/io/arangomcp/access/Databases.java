package io.arangomcp.access;

import io.arangomcp.arango.ArangoClient;
import io.arangomcp.arango.ArangoDeployment;
import io.arangomcp.common.Deadline;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.identity.Caller;
import java.util.function.Consumer;

/** Opens databases for calls. It holds what all calls share. */
public final class Databases {
  final QueryClassifier classifier = new QueryClassifier();
  final Settings settings;
  private final ArangoDeployment deployment;
  private final Consumer<Deadline> awaitFirstConnection;

  public Databases(
      ArangoDeployment deployment, Settings settings, Consumer<Deadline> awaitFirstConnection) {
    this.deployment = deployment;
    this.settings = settings;
    this.awaitFirstConnection = awaitFirstConnection;
  }

  public String defaultName() {
    return settings.get(ConnectionSettings.DATABASE);
  }

  /**
   * Sends nothing yet.
   *
   * @param writable whether the call may change anything; if not, every attempt is refused here
   */
  public Database open(Caller caller, String name, Deadline deadline, boolean writable) {
    return new Database(
        this, caller, Names.checked("database", name), deadline, writable, null, null, null);
  }

  ArangoClient client(Caller caller, Deadline deadline) {
    awaitFirstConnection.accept(deadline);
    return deployment.as(caller.login());
  }
}
