package io.arangomcp.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;

/** A self-signed certificate for loopback and its key, as PEM text. */
public record TestCertificate(String certificate, String key) {
  public static final TestCertificate LOOPBACK = forNames("ip:127.0.0.1,dns:localhost");

  /** Names are written as for keytool's SAN extension. */
  public static TestCertificate forNames(String names) {
    try {
      Path folder = Files.createTempDirectory("certificate");
      Path file = folder.resolve("keys.p12");
      new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
              "-J-XX:TieredStopAtLevel=1",
              "-genkeypair",
              "-keyalg",
              "EC",
              "-alias",
              "test",
              "-dname",
              "CN=test",
              "-ext",
              "SAN=" + names,
              "-storepass",
              "changeit",
              "-keystore",
              file.toString())
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .start()
          .waitFor();
      char[] password = "changeit".toCharArray();
      KeyStore keys = KeyStore.getInstance(file.toFile(), password);
      Files.delete(file);
      Files.delete(folder);
      return new TestCertificate(
          pem("CERTIFICATE", keys.getCertificate("test").getEncoded()),
          pem("PRIVATE KEY", keys.getKey("test", password).getEncoded()));
    } catch (IOException | GeneralSecurityException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String pem(String label, byte[] content) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(
            label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content), label);
  }
}
