package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arangomcp.testkit.ArangoHttp;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ListenerTest {
  @TempDir Path folder;

  @Test
  void servesAnApiDescriptionOnlyIfGivenOne() throws IOException {
    Path file = Files.writeString(folder.resolve("api.json"), "{\"openapi\": \"3.1.0\"}");
    try (Simulator with = Simulator.builder().openApi(file).start();
        Simulator without = Simulator.builder().start()) {
      assertThat(ArangoHttp.anonymous(with.url()).get("/openapi.json").text())
          .isEqualTo(Files.readString(file));
      assertThat(ArangoHttp.anonymous(without.url()).get("/openapi.json").status()).isEqualTo(404);
    }
  }

  @Test
  void saysWhenItsPortIsTaken() {
    try (Simulator first = Simulator.builder().start()) {
      assertThatThrownBy(() -> Simulator.builder().port(first.url().getPort()).start())
          .hasMessageContaining("Cannot listen on " + first.url().getAuthority());
    }
  }

  @Test
  void servesTls() throws Exception {
    Path file = folder.resolve("keys.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    assertThat(
            new ProcessBuilder(
                    keytool,
                    "-genkeypair",
                    "-keyalg",
                    "RSA",
                    "-keysize",
                    "2048",
                    "-alias",
                    "server",
                    "-dname",
                    "CN=simulator",
                    "-ext",
                    "san=ip:127.0.0.1",
                    "-storepass",
                    "password",
                    "-keystore",
                    file.toString())
                .start()
                .waitFor())
        .isZero();
    KeyStore keys = KeyStore.getInstance(file.toFile(), "password".toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(keys);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);

    try (Simulator simulator =
            Simulator.builder()
                .tls(
                    pem("CERTIFICATE", keys.getCertificate("server").getEncoded()),
                    pem(
                        "PRIVATE KEY",
                        keys.getKey("server", "password".toCharArray()).getEncoded()))
                .start();
        HttpClient client = HttpClient.newBuilder().sslContext(context).build()) {
      HttpRequest request =
          HttpRequest.newBuilder(simulator.url().resolve("/_admin/server/availability")).build();
      assertThat(simulator.url()).hasScheme("https");
      assertThat(client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode())
          .isEqualTo(200);
    }
  }

  private static String pem(String kind, byte[] content) {
    return "-----BEGIN "
        + kind
        + "-----\n"
        + Base64.getMimeEncoder().encodeToString(content)
        + "\n-----END "
        + kind
        + "-----\n";
  }
}
