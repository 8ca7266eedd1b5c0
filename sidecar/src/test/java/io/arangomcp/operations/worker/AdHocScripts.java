package io.arangomcp.operations.worker;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.operations.AdHocScript;
import io.arangomcp.testing.DirectAccess;
import io.arangomcp.testing.Sandbox;
import java.time.Duration;
import java.util.List;

/** Runs functions in a worker with a sandbox's database, and commits what they write. */
final class AdHocScripts {
  private final DirectAccess direct;

  AdHocScripts(Sandbox sandbox, WorkerPool pool, String... settings) {
    direct = new DirectAccess(sandbox, pool, settings);
  }

  /** The body sees {@code db}, {@code aql}, {@code errors} and {@code params}. */
  JsonNode run(String body, String... written) {
    return run(Duration.ofMinutes(1), body, written);
  }

  JsonNode run(Duration limit, String body, String... written) {
    String function =
        "function (params) { const {db, aql, errors} = require('@arangodb');\n" + body + "\n}";
    Locks locks =
        Locks.of(List.of(), direct.database().rights().collections(List.of(written)), List.of())
            .withFence(true);
    return direct
        .database()
        .write(
            locks,
            scope ->
                direct
                    .operations()
                    .runAdHoc(
                        scope,
                        new AdHocScript(function, json("{n: 2}"), locks, Json.object(), 1_000_000),
                        limit));
  }

  Failure failure(String body, String... written) {
    return catchThrowableOfType(Failure.class, () -> run(body, written));
  }
}
