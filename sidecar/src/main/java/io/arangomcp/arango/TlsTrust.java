package io.arangomcp.arango;

import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Which certificates are accepted from ArangoDB. */
final class TlsTrust {
  private TlsTrust() {}

  static SSLContext of(Settings settings) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trustManagers(settings), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new SettingsException(
          ConnectionSettings.CA_FILE.name()
              + " must be a PEM file of certificates: "
              + e.getMessage());
    }
  }

  private static TrustManager @Nullable [] trustManagers(Settings settings)
      throws GeneralSecurityException, IOException {
    if (!settings.get(ConnectionSettings.VERIFY_TLS)) {
      return InsecureTrustManagerFactory.INSTANCE.getTrustManagers();
    }
    Optional<Path> file = settings.find(ConnectionSettings.CA_FILE);
    if (file.isEmpty()) {
      return null;
    }
    KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
    authorities.load(null, null);
    try (InputStream pem = Files.newInputStream(file.get())) {
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        authorities.setCertificateEntry("authority-" + authorities.size(), certificate);
      }
    }
    if (authorities.size() == 0) {
      throw new GeneralSecurityException("it holds none");
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(authorities);
    return factory.getTrustManagers();
  }
}
