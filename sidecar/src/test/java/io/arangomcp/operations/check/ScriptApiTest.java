package io.arangomcp.operations.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.arangomcp.common.Json;
import io.arangomcp.testing.Sandbox;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScriptApiTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void theWorkerHasEveryNameThatTheCheckLetsPass() {
    sandbox.collection("things");
    String script =
        """
        function (names) {
          const arangodb = require('@arangodb'), { db, errors } = arangodb;
          const owners = { arangodb, db, errors, collection: db.things, cursor: db._query('RETURN 1') };
          const globals = [%s];
          return Object.entries(owners).flatMap(([kind, owner]) => names[kind].filter((name) => owner[name] === undefined));
        }"""
            .formatted(String.join(", ", ScriptApi.GLOBALS));

    var reply =
        sandbox
            .start("operator", "ENABLE_JS_TRANSACTIONS", "true", "MCP_JS_REHEARSAL_SECONDS", "45")
            .call(
                "check-transaction",
                "command",
                script,
                "params",
                Json.object(
                    "arangodb", ScriptApi.MODULE,
                    "db", ScriptApi.DATABASE,
                    "errors", ScriptApi.ERRORS,
                    "collection", ScriptApi.COLLECTION,
                    "cursor", ScriptApi.CURSOR));

    assertThat(ScriptApi.ERRORS)
        .containsAll(List.of("ERROR_BAD_PARAMETER", "ERROR_ARANGO_CONFLICT"));
    assertThat(reply.data().path("result")).as(reply.text()).isEqualTo(Json.array());
  }
}
