package io.arangomcp.console;

import static io.arangomcp.console.Visitor.addressIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arangomcp.console.Visitor.Form;
import io.arangomcp.console.Visitor.Shown;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The operator secret, sessions, and forms from elsewhere. */
class SignInTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private HttpSidecar start() {
    return sandbox.startHttp(
        "admin", "MCP_CONFIRMATION_MODE", "console", "MCP_CONSOLE_SECRET", Visitor.SECRET);
  }

  private static ToolReply deleteUser(HttpSidecar sidecar) {
    return sidecar.client().call("delete-user", "username", "nobody");
  }

  @Test
  void thereIsNoConsoleUntilOperatorsCanSignInAndUnsafeSettingsStopStartUp() {
    assertThat(sandbox.startHttp("admin").get("/console").statusCode()).isEqualTo(404);
    assertThatThrownBy(() -> sandbox.startHttp("admin", "MCP_CONFIRMATION_MODE", "console"))
        .hasMessageContaining("needs a way to sign in");
    assertThatThrownBy(() -> sandbox.startHttp("admin", "MCP_CONSOLE_SECRET", HttpSidecar.TOKEN))
        .hasMessageContaining("same as MCP_AUTH_TOKEN");
    assertThatThrownBy(() -> sandbox.startHttp("admin", "MCP_CONSOLE_SECRET", "short"))
        .hasMessageContaining("at least 16 characters");
    assertThatThrownBy(() -> sandbox.startHttp("admin", "MCP_CONSOLE_URL", "https://a.test/mcp"))
        .hasMessageContaining("whose path is /console");
    assertThatThrownBy(() -> sandbox.startHttp("admin", "MCP_CONSOLE_OIDC_CLIENT_ID", "console"))
        .hasMessageContaining("MCP_OIDC_ISSUER is not set");
  }

  @Test
  void anAssistantsTokenOpensNothing() {
    HttpSidecar sidecar = start();
    URI address = addressIn(deleteUser(sidecar));
    Form approve = Visitor.signedIn(sidecar, "operator").open(address).form("Approve");
    Visitor assistant = new Visitor();
    assistant.headers.put("Authorization", "Bearer " + HttpSidecar.TOKEN);
    assistant.cookies.put("arangodb_mcp_console_" + address.getPort(), HttpSidecar.TOKEN);

    for (String page : List.of("", "/", "/changes", "/schema", "/status", "/connect")) {
      assertThat(assistant.open(sidecar.url("/console" + page)).path()).isEqualTo(Routes.SIGN_IN);
    }
    assertThat(assistant.post(approve.action(), approve.fields()).path()).isEqualTo(Routes.SIGN_IN);
    assertThat(
            assistant
                .open(address)
                .press("Sign in", "name", "x", "secret", HttpSidecar.TOKEN)
                .status())
        .isEqualTo(403);
    addressIn(deleteUser(sidecar));
  }

  @Test
  void signingInLeadsToThePageAskedForAndNowhereElse() {
    HttpSidecar sidecar = start();
    URI address = addressIn(deleteUser(sidecar));
    Shown signInPage = new Visitor().open(address);

    assertThat(signInPage.press("Sign in", "name", " ", "secret", Visitor.SECRET).status())
        .isEqualTo(400);
    assertThat(
            signInPage
                .press("Sign in", "name", "x", "secret", Visitor.SECRET + "\n")
                .response()
                .uri())
        .isEqualTo(address);
    for (String next : List.of(sidecar.url("/health").toString(), "/console/../health")) {
      assertThat(
              signInPage
                  .press("Sign in", "name", "x", "secret", Visitor.SECRET, "next", next)
                  .path())
          .isEqualTo("/console");
    }
  }

  @Test
  void guessingIsSlowedAndSessionsEnd() {
    HttpSidecar sidecar = start();
    URI home = sidecar.url("/console");
    Shown signInPage = new Visitor().open(home);
    for (int i = 0; i < 10; i++) {
      assertThat(signInPage.press("Sign in", "name", "x", "secret", "guess" + i).status())
          .isEqualTo(403);
    }
    assertThat(signInPage.press("Sign in", "name", "x", "secret", Visitor.SECRET).status())
        .isEqualTo(429);
    sandbox.clock().advance(Duration.ofSeconds(61));

    Visitor leaving = Visitor.signedIn(sidecar, "x");
    Visitor copy = new Visitor();
    copy.cookies.putAll(leaving.cookies);
    copy.open(home).press("Sign out");
    assertThat(leaving.open(home).path()).isEqualTo(Routes.SIGN_IN);

    Visitor staying = Visitor.signedIn(sidecar, "x");
    sandbox.clock().advance(Sessions.LIFETIME);
    assertThat(staying.open(home).path()).isEqualTo(Routes.SIGN_IN);
  }

  @Test
  void onlyTheConsolesOwnFormsAct() {
    HttpSidecar sidecar = start();
    URI address = addressIn(deleteUser(sidecar));
    Visitor operator = Visitor.signedIn(sidecar, "operator");
    Shown request = operator.open(address);
    String othersToken =
        Visitor.signedIn(sidecar, "other").open(address).form("Approve").fields().get("token");

    assertThat(request.press("Approve", "token", "").status()).isEqualTo(403);
    assertThat(request.press("Approve", "token", othersToken).status()).isEqualTo(403);
    assertThat(request.press("Approve", "note", "x".repeat(20_000)).status()).isEqualTo(413);
    assertThat(request.open(Routes.UNDO).status()).isEqualTo(405);
    assertThat(sidecar.send("POST", Routes.SIGN_IN, "name=%zz&secret=%").statusCode())
        .isIn(400, 403);
    Map.of(
            "cross-site", "Sec-Fetch-Site",
            "same-site", "Sec-Fetch-Site",
            "http://127.0.0.1:1", "Origin",
            "null", "Origin")
        .forEach(
            (value, header) -> {
              operator.headers.put(header, value);
              assertThat(request.press("Approve").status()).isEqualTo(403);
              operator.headers.clear();
            });
    addressIn(deleteUser(sidecar));

    operator.headers.put("Origin", "http://" + address.getAuthority());
    assertThat(request.press("Approve").text()).contains("Approved by operator");
    assertThat(request.response().headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'");
  }
}
