package io.arangomcp.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.arangomcp.testing.Await;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.Sandbox;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The tests' connections stand for a proxy's, and X-Forwarded-For for who is behind it. */
class WrongSecretsTest {
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";
  private static final String RIGHT = "Bearer " + HttpSidecar.TOKEN;
  private static final String GUESSER = "192.0.2.1";
  private static final String OWNER = "192.0.2.2";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private HttpSidecar sidecar;

  private HttpResponse<String> send(String path, String from, String authorization) {
    return sidecar.send(
        "POST", path, PING, "Authorization", authorization, "X-Forwarded-For", from);
  }

  private int status(String from, String authorization) {
    return send("/mcp", from, authorization).statusCode();
  }

  private void guessTenTimes(String from) {
    for (int i = 0; i < 10; i++) {
      assertThat(send(i % 2 == 0 ? "/mcp" : "/transactions/any", from, "Bearer " + i).statusCode())
          .isEqualTo(401);
    }
  }

  private static String basic(String user, String password) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  @Test
  void aGuesserLearnsNothingMoreForAMinuteAndNobodyElseWaits() {
    sidecar = sandbox.startHttp("readonly");
    guessTenTimes(GUESSER);

    assertThat(send("/mcp", GUESSER, "Bearer other").headers().firstValue("Retry-After"))
        .contains("60");
    assertThat(status(GUESSER, RIGHT)).isEqualTo(429);
    assertThat(status(OWNER + ", " + GUESSER + ":4711", RIGHT)).isEqualTo(429);
    assertThat(status(OWNER, RIGHT)).isEqualTo(200);
    sandbox.clock().advance(Duration.ofSeconds(61));
    assertThat(status(GUESSER, RIGHT)).isEqualTo(200);
  }

  @Test
  void anIpv6NetworkIsOneAddress() {
    sidecar = sandbox.startHttp("readonly");
    guessTenTimes("2001:db8::1");

    assertThat(status("[2001:db8::ffff:2]:443", RIGHT)).isEqualTo(429);
    assertThat(status("2001:db8:0:1::1", RIGHT)).isEqualTo(200);
  }

  @Test
  void madeUpAddressesRunOutAndSpareThoseThatHaveLoggedIn() {
    sidecar = sandbox.startHttp("readonly");
    assertThat(status(OWNER, RIGHT)).isEqualTo(200);
    IntStream.range(0, 10).forEach(i -> guessTenTimes("198.51.100." + i));

    assertThat(status("198.51.100.99", RIGHT)).isEqualTo(429);
    assertThat(status(OWNER, RIGHT)).isEqualTo(200);
  }

  @Test
  void aTokenTooLongToGuessWorksEvenFromTheGuessersAddress() {
    String token = "0123456789abcdef".repeat(2);
    sidecar = sandbox.startHttp("readonly", "MCP_AUTH_TOKEN", token);
    guessTenTimes(GUESSER);

    assertThat(status(GUESSER, "Bearer other")).isEqualTo(429);
    assertThat(status(GUESSER, "Bearer " + token)).isEqualTo(200);
  }

  @Test
  void aClientThatRepeatsAnOldTokenKeepsNobodyOut() {
    sidecar = sandbox.startHttp("readonly");
    IntStream.range(0, 20).forEach(_ -> assertThat(status(OWNER, "Bearer old")).isEqualTo(401));

    assertThat(status(OWNER, RIGHT)).isEqualTo(200);
  }

  @Test
  void passwordsGuessedAllAtOnceGetTenAnswersAndLockNoAccount() {
    String user = sandbox.user("reader", "ro");
    sidecar = sandbox.startHttp("readonly", "MCP_AUTH_TOKEN", null, "MCP_AUTH_MODE", "database");
    String accessToken =
        sandbox
            .backend()
            .http()
            .post(
                "/_api/token/" + user,
                Map.of(
                    "name", "mcp", "valid_until", Instant.now().plusSeconds(3600).getEpochSecond()))
            .ok()
            .path("token")
            .asText();

    var replies =
        IntStream.range(0, 30)
            .mapToObj(
                i ->
                    sidecar.sendLater(
                        "POST",
                        "/mcp",
                        PING,
                        "Authorization",
                        basic(user, "guess" + i),
                        "X-Forwarded-For",
                        GUESSER))
            .toList();

    assertThat(replies)
        .map(reply -> Await.result(reply).statusCode())
        .containsOnly(401, 429)
        .filteredOn(status -> status == 401)
        .hasSize(10);
    assertThat(status(OWNER, basic(user, user))).isEqualTo(200);
    assertThat(status(GUESSER, basic(user, user))).isEqualTo(429);
    assertThat(status(GUESSER, "Bearer " + accessToken)).isEqualTo(200);
  }
}
