package io.arangomcp.transport.http;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.Sandbox;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TransactionEndpointTest {
  private static final String BEARER = "Bearer " + HttpSidecar.TOKEN;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @BeforeEach
  void accounts() {
    sandbox.collection("accounts", "{_key: 'a', balance: 10}", "{_key: 'b', balance: 0}");
  }

  private static ObjectNode transfer(int amount) {
    return Json.object(
        "params", Json.object("from", "accounts/a", "to", "accounts/b", "amount", amount));
  }

  private static HttpResponse<String> post(HttpSidecar sidecar, String name, Object body) {
    return sidecar.send("POST", "/transactions/" + name, body.toString(), "Authorization", BEARER);
  }

  @Test
  void runsATransactionAndGivesEachFailureItsStatus() {
    HttpSidecar sidecar = sandbox.startHttp("developer");

    HttpResponse<String> done = post(sidecar, "transfer", transfer(4));
    HttpResponse<String> overdrawn = post(sidecar, "transfer", transfer(7));

    assertThat(done.statusCode()).isEqualTo(200);
    assertThat(Json.parse(done.body()).at("/data/result"))
        .isEqualTo(json("{from_balance: 6, to_balance: 4}"));
    assertThat(overdrawn.statusCode()).isEqualTo(422);
    assertThat(Json.parse(overdrawn.body()).at("/error/code").asText()).isEqualTo("1650");
    assertThat(post(sidecar, "transfer", transfer(-1)).statusCode()).isEqualTo(400);
    assertThat(post(sidecar, "transfr", transfer(1)).statusCode()).isEqualTo(404);
    assertThat(sandbox.stored("accounts"))
        .isEqualTo(json("[{_key: 'a', balance: 6}, {_key: 'b', balance: 4}]"));
  }

  @Test
  void nothingRunsForAStrangerAReaderOrAMalformedRequest() {
    HttpSidecar sidecar = sandbox.startHttp("developer");
    String body = transfer(1).toString();

    assertThat(sidecar.send("POST", "/transactions/transfer", body).statusCode()).isEqualTo(401);
    assertThat(sidecar.get("/transactions/transfer", "Authorization", BEARER).statusCode())
        .isEqualTo(405);
    assertThat(
            sidecar
                .send(
                    "POST",
                    "/transactions/transfer",
                    body,
                    "Authorization",
                    BEARER,
                    "Content-Type",
                    "text/plain")
                .statusCode())
        .isEqualTo(415);
    assertThat(
            sidecar
                .send(
                    "POST",
                    "/transactions/transfer",
                    body,
                    "Authorization",
                    BEARER,
                    "Origin",
                    "https://elsewhere.example")
                .statusCode())
        .isEqualTo(403);
    for (Object malformed :
        new Object[] {
          "", "{", "[]", transfer(1).put("name", "x"), transfer(1).put("action", "() => 1")
        }) {
      assertThat(post(sidecar, "transfer", malformed).statusCode())
          .as("%s", malformed)
          .isEqualTo(400);
    }
    assertThat(post(sidecar, "transfer?database_name=other", body).statusCode()).isEqualTo(400);
    assertThat(post(sandbox.startHttp("readonly"), "transfer", body).statusCode()).isEqualTo(403);
    assertThat(sandbox.stored("accounts").get(0).path("balance").asInt()).isEqualTo(10);
  }

  @Test
  void theGatesConfirmationsAndRateLimitHold() {
    sandbox.edgeCollection("knows");
    HttpSidecar sidecar =
        sandbox.startHttp(
            "developer", "MCP_ACTOR_RATE_LIMIT_PER_MINUTE", "1", "MCP_ACTOR_RATE_LIMIT_BURST", "2");
    ObjectNode body =
        Json.object("params", json("{id: 'accounts/b', edge_collections: ['knows']}"));
    String token =
        sidecar
            .client()
            .token("run-named-transaction", body.deepCopy().put("name", "delete-vertex"));

    assertThat(post(sidecar, "delete-vertex", body).statusCode()).isEqualTo(428);
    assertThat(post(sidecar, "delete-vertex", body.put("confirmation_token", token)).statusCode())
        .isEqualTo(200);
    HttpResponse<String> limited = post(sidecar, "transfer", transfer(1));

    assertThat(limited.statusCode()).isEqualTo(429);
    assertThat(limited.headers().firstValue("Retry-After")).isPresent();
    assertThat(sandbox.stored("accounts")).hasSize(1);
  }
}
