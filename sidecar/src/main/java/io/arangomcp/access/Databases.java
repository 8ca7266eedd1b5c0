package io.arangomcp.access;

import io.arangomcp.access.rules.AccessRules;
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
  final AccessRules rules;
  private final ArangoDeployment deployment;
  private final Consumer<Deadline> awaitFirstConnection;

  public Databases(
      ArangoDeployment deployment,
      Settings settings,
      AccessRules rules,
      Consumer<Deadline> awaitFirstConnection) {
    this.rules = rules;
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
    return open(caller, name, deadline, writable, WriteTerms.capped(WriteTerms.NO_CAP));
  }

  public Database open(
      Caller caller, String name, Deadline deadline, boolean writable, WriteTerms terms) {
    // A call that names no database may need none. Its first request is refused instead.
    if (!name.equals(defaultName())) {
      caller.requireDatabase(name);
      rules.rights(caller.actor(), name).requireDatabase();
    }
    return new Database(
        this, caller, Names.checked("database", name), deadline, writable, null, null, terms);
  }

  ArangoClient client(Caller caller, Deadline deadline) {
    awaitFirstConnection.accept(deadline);
    return deployment.as(caller.login());
  }
}
