package io.arangomcp.transport.http;

import io.arangomcp.config.SettingsException;
import io.arangomcp.config.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The port's certificate chain and private key, from PEM files. One file may hold both. */
record PemIdentity(List<X509Certificate> chain, PrivateKey key) {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

  /** A signature algorithm for each kind of key, to prove that key and certificate are a pair. */
  private static final Map<String, String> SIGNATURES =
      Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");

  /**
   * @throws SettingsException naming the file at fault
   */
  static PemIdentity read(Path certificateFile, Path keyFile) {
    List<X509Certificate> chain = chain(certificateFile);
    return new PemIdentity(chain, key(keyFile, chain.getFirst().getPublicKey()));
  }

  private static List<MatchResult> blocks(String variable, Path file, String labelEnding) {
    Stream<MatchResult> all = BLOCK.matcher(TextFiles.read(variable, file)).results();
    return all.filter(block -> block.group(1).endsWith(labelEnding)).toList();
  }

  private static List<X509Certificate> chain(Path file) {
    List<X509Certificate> chain = new ArrayList<>();
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      for (MatchResult block : blocks("MCP_TLS_CERT_FILE", file, "CERTIFICATE")) {
        var encoded = new ByteArrayInputStream(Base64.getMimeDecoder().decode(block.group(2)));
        chain.add((X509Certificate) factory.generateCertificate(encoded));
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new SettingsException(
          "MCP_TLS_CERT_FILE: " + file + " holds a certificate that is damaged.");
    }
    if (chain.isEmpty()) {
      throw new SettingsException(
          "MCP_TLS_CERT_FILE: " + file + " holds no whole certificate in PEM form.");
    }
    return chain;
  }

  private static PrivateKey key(Path file, PublicKey certified) {
    String place = "MCP_TLS_KEY_FILE: " + file;
    List<MatchResult> blocks = blocks("MCP_TLS_KEY_FILE", file, "PRIVATE KEY");
    if (blocks.isEmpty()) {
      throw new SettingsException(place + " holds no whole private key in PEM form.");
    }
    MatchResult block = blocks.getFirst();
    if (block.group().contains("ENCRYPTED")) {
      throw new SettingsException(place + " is encrypted. Decrypt it with openssl pkey.");
    }
    try {
      byte[] encoded = Base64.getMimeDecoder().decode(block.group(2));
      byte[] pkcs8 = block.group(1).equals("PRIVATE KEY") ? encoded : asPkcs8(encoded, certified);
      String kind = certified.getAlgorithm();
      PrivateKey key = KeyFactory.getInstance(kind).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      Signature proof = Signature.getInstance(SIGNATURES.getOrDefault(kind, kind));
      proof.initSign(key);
      byte[] signed = proof.sign();
      proof.initVerify(certified);
      if (proof.verify(signed)) {
        return key;
      }
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      // A key of another kind cannot be told from a damaged one.
    }
    throw new SettingsException(
        place + " is damaged, or is not the key of the first certificate in MCP_TLS_CERT_FILE.");
  }

  /**
   * cert-manager and older OpenSSL write a bare RSA or EC key, which the JDK does not read. PKCS #8
   * is that key behind a version and the algorithm identifier that opens its public key.
   */
  private static byte[] asPkcs8(byte[] bareKey, PublicKey certified) {
    byte[] publicKey = certified.getEncoded();
    int start = publicKey[1] < 0 ? 2 + (publicKey[1] & 0x7F) : 2;
    byte[] algorithm = Arrays.copyOfRange(publicKey, start, start + 2 + publicKey[start + 1]);
    return der(0x30, der(0x02, new byte[1]), algorithm, der(0x04, bareKey));
  }

  private static byte[] der(int tag, byte[]... parts) {
    int length = Stream.of(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    value.write(tag);
    if (length > 0xFF) {
      value.write(0x82);
      value.write(length >> 8);
    } else if (length > 0x7F) {
      value.write(0x81);
    }
    value.write(length);
    Stream.of(parts).forEach(value::writeBytes);
    return value.toByteArray();
  }
}
