package io.arangomcp.operations.worker;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.Databases;
import io.arangomcp.access.Locks;
import io.arangomcp.access.rules.AccessRules;
import io.arangomcp.arango.ArangoDeployment;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.identity.Caller;
import io.arangomcp.operations.Operations;
import io.arangomcp.testing.Sandbox;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Runs functions in a worker with a sandbox's database, and commits what they write. */
final class AdHocScripts {
  private final Settings settings;
  private final Operations operations;
  private final Databases databases;
  private final String name;

  AdHocScripts(Sandbox sandbox, WorkerPool pool, String... given) {
    settings = Settings.load(Map.of(), sandbox.variables(given), sandbox.directory());
    operations = new Operations(pool, settings);
    databases =
        new Databases(
            sandbox.closing(new ArangoDeployment(settings)),
            settings,
            new AccessRules(settings, List.of()),
            _ -> {});
    name = sandbox.name();
  }

  /** The body sees {@code db}, {@code aql}, {@code errors} and {@code params}. */
  JsonNode run(String body, String... written) {
    return run(Duration.ofMinutes(1), body, written);
  }

  JsonNode run(Duration limit, String body, String... written) {
    String function =
        "function (params) { const {db, aql, errors} = require('@arangodb');\n" + body + "\n}";
    Locks locks = Locks.writing(written);
    return databases
        .open(
            Caller.local(ConnectionSettings.login(settings)),
            name,
            Deadline.in(Duration.ofMinutes(3)),
            true)
        .write(locks, scope -> operations.runAdHoc(scope, locks, function, json("{n: 2}"), limit));
  }

  Failure failure(String body, String... written) {
    return catchThrowableOfType(Failure.class, () -> run(body, written));
  }
}
