package io.arangomcp.arango;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.arangomcp.common.Json;
import io.arangomcp.simulator.Simulator;
import io.arangomcp.simulator.faults.Fault;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.StdioClient;
import io.arangomcp.testing.TestCertificate;
import io.arangomcp.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConnectionTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private static ToolReply currentUser(McpClient client) {
    return client.call("read-aql-query", "aql_query", "RETURN CURRENT_USER()");
  }

  private McpClient clientOf(String hosts, String... settings) {
    return sandbox.start(
        "readonly",
        Stream.concat(
                Stream.of(
                    "ARANGO_HOSTS",
                    hosts,
                    "ARANGO_DEFAULT_DB_NAME",
                    "_system",
                    "ARANGO_ROOT_PASSWORD",
                    "pw"),
                Stream.of(settings))
            .toArray(String[]::new));
  }

  private Simulator.Builder server() {
    return Simulator.builder().rootPassword("pw");
  }

  @Test
  void theHandshakeAndToolListDoNotWaitForTheDatabase() {
    try (Fault stall = sandbox.simulator().faults().onAnyRequest().always().stall()) {
      StdioClient client = sandbox.start("readonly", "STARTUP_CONNECT_BUDGET", "3600");
      stall.awaitHit();

      client.initialize("2025-06-18", Json.object());

      assertThat(client.toolNames()).contains("read-aql-query");
    }
  }

  @Test
  void recoversFromAnOutageWithNoRestart() {
    sandbox.simulator().faults().refuseConnections();
    McpClient client = sandbox.start("readonly");
    assertThat(currentUser(client).error("database_unreachable")).contains(sandbox.backend().url());

    sandbox.simulator().faults().acceptConnections();

    assertThat(currentUser(client).data().path("results")).isEqualTo(json("['root']"));
  }

  @Test
  void tellsABadLoginApartAndRecoversWhenItBecomesGood() {
    String user = sandbox.user("reader", "ro");
    McpClient client =
        sandbox.start("readonly", "ARANGO_ROOT_USERNAME", user, "ARANGO_ROOT_PASSWORD", "not yet");
    assertThat(currentUser(client).error("database_login_failed"))
        .contains(user)
        .doesNotContain("not yet");

    sandbox.backend().http().patch("/_api/user/" + user, Map.of("passwd", "not yet")).ok();

    assertThat(currentUser(client).data().at("/results/0").asText()).isEqualTo(user);
  }

  @Test
  void logsInWithAJwt() {
    String jwt =
        sandbox
            .backend()
            .http()
            .post(
                "/_open/auth",
                Map.of("username", "root", "password", sandbox.backend().rootPassword()))
            .ok()
            .path("jwt")
            .asText();

    McpClient client =
        sandbox.start(
            "readonly",
            "ARANGO_ROOT_USERNAME",
            null,
            "ARANGO_ROOT_PASSWORD",
            null,
            "ARANGO_TOKEN",
            jwt);

    assertThat(currentUser(client).data().path("results")).isEqualTo(json("['root']"));
  }

  @Test
  void trustsACertificateOnlyThroughItsAuthority() throws IOException {
    TestCertificate identity = TestCertificate.LOOPBACK;
    String url =
        sandbox
            .closing(server().tls(identity.certificate(), identity.key()).start())
            .url()
            .toString();
    Path authority =
        Files.writeString(sandbox.directory().resolve("ca.pem"), identity.certificate());

    assertThat(currentUser(clientOf(url)).error("database_tls_failed"))
        .contains("ARANGO_SSL_CERT_PATH");
    assertThat(currentUser(clientOf(url, "ARANGO_SSL_CERT_PATH", authority.toString())).isError())
        .isFalse();
    assertThat(currentUser(clientOf(url, "ARANGO_VERIFY_SSL", "false")).isError()).isFalse();
  }

  @Test
  void refusesATrustedCertificateThatNamesAnotherHost() throws IOException {
    TestCertificate identity = TestCertificate.forNames("dns:other.example");
    String url =
        sandbox
            .closing(server().tls(identity.certificate(), identity.key()).start())
            .url()
            .toString();
    Path authority =
        Files.writeString(sandbox.directory().resolve("ca.pem"), identity.certificate());

    currentUser(clientOf(url, "ARANGO_SSL_CERT_PATH", authority.toString()))
        .error("database_tls_failed");
  }

  @Test
  void failsOverAndBack() {
    Simulator first = sandbox.closing(server().start());
    Simulator second = sandbox.closing(server().version(Simulator.Version.V4).start());
    McpClient client = clientOf(first.url() + "," + second.url());
    Supplier<String> version =
        () ->
            client
                .call("read-aql-query", "aql_query", "RETURN VERSION()")
                .data()
                .at("/results/0")
                .asText();
    assertThat(version.get()).startsWith("3.");

    first.faults().refuseConnections();
    assertThat(version.get()).startsWith("4.");

    first.faults().acceptConnections();
    second.faults().refuseConnections();
    assertThat(version.get()).startsWith("3.");
  }
}
