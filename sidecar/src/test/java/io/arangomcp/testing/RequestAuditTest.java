package io.arangomcp.testing;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.arangomcp.simulator.Simulator;
import io.arangomcp.testkit.ArangoHttp;
import io.arangomcp.testkit.OpenApiCheck;
import org.junit.jupiter.api.Test;

class RequestAuditTest {
  @Test
  void failsForAnUndescribedRequestUnlessItIsTheTestsOwnOrExpected() {
    assumeTrue(OpenApiCheck.forVersion(4).isPresent(), "ARANGODB_RECORDINGS is not set");
    RequestAudit audit = new RequestAudit();
    try (Simulator simulator = Simulator.builder().version(Simulator.Version.V4).start()) {
      audit.watch(simulator);
      ArangoHttp test = ArangoHttp.of(simulator.url(), "root", "");

      test.get("/_api/simple/all");
      test.header("user-agent", "a sidecar").get("/_api/foxx");
    }

    assertThatThrownBy(audit::requireNoProblems)
        .hasMessageContaining("GET /_api/foxx: no such route")
        .hasMessageNotContaining("simple");
    audit.expect("/_api/foxx");
    assertThatCode(audit::requireNoProblems).doesNotThrowAnyException();
  }
}
