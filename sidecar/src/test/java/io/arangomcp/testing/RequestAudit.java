package io.arangomcp.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.arangomcp.simulator.Simulator;
import io.arangomcp.testkit.ArangoHttp;
import io.arangomcp.testkit.OpenApiCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Holds the requests that sidecars send during one test to ArangoDB's OpenAPI description. */
final class RequestAudit {
  private final List<Simulator.Subscription> subscriptions = new ArrayList<>();
  private final Set<String> problems = new ConcurrentSkipListSet<>();
  private final List<String> expected = new ArrayList<>();

  void watch(Simulator simulator) {
    OpenApiCheck.forVersion(simulator.deployment().isVersion4() ? 4 : 3)
        .ifPresent(
            check ->
                subscriptions.add(
                    simulator.onRequest(
                        request -> {
                          if (!ArangoHttp.USER_AGENT.equals(request.headers().get("user-agent"))) {
                            problems.addAll(check.problems(request));
                          }
                        })));
  }

  void expect(String fragment) {
    expected.add(fragment);
  }

  void stop() {
    subscriptions.forEach(Simulator.Subscription::close);
  }

  void requireNoProblems() {
    assertThat(problems.stream().filter(problem -> expected.stream().noneMatch(problem::contains)))
        .as(
            "Requests that depart from ArangoDB's OpenAPI description. Correct the request. If the"
                + " description is wrong, add an exception with its source to OpenApiCheck; if the"
                + " test sends bad input on purpose, call sandbox.expectUndescribed(fragment)")
        .isEmpty();
  }
}
