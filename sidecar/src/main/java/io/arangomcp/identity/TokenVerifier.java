package io.arangomcp.identity;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.ExpiredJWTException;
import io.arangomcp.common.Json;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.text.ParseException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Checks callers' access tokens and operators' ID tokens: the signature, issuer, audience, time and
 * subject. Only the issuer's published keys count, whatever a token points to. It cannot tell that
 * a token was revoked.
 */
public final class TokenVerifier {
  /** Other types, such as logout tokens, are signed by the same keys for another purpose. */
  private static final Pattern TOKEN_TYPE = Pattern.compile("(?i)(application/)?(at\\+)?jwt");

  private static final int SMALLEST_RSA_KEY = 2048;

  /** What turns a raw Ed25519 key into the X.509 form that the JDK reads (RFC 8410). */
  private static final String ED25519_PREFIX = "302a300506032b6570032100";

  /** The message says why, and holds nothing from the token. */
  public static final class Invalid extends Exception {
    private static final long serialVersionUID = 1L;

    Invalid(String message) {
      super(message, null, false, false);
    }
  }

  private final Issuer issuer;
  private final SigningKeys keys;
  private final List<String> algorithms;
  private final String audience;
  private final DefaultJWTClaimsVerifier<SecurityContext> audienceAndTime;

  public TokenVerifier(
      Issuer issuer, String audience, List<String> algorithms, Duration skew, InstantSource clock) {
    this.issuer = issuer;
    this.audience = audience;
    this.algorithms = algorithms;
    keys = new SigningKeys(issuer, clock);
    audienceAndTime =
        new DefaultJWTClaimsVerifier<>(audience, null, null) {
          @Override
          protected Date currentTime() {
            return Date.from(clock.instant());
          }
        };
    audienceAndTime.setMaxClockSkew(Math.toIntExact(skew.toSeconds()));
  }

  /**
   * The token's claims.
   *
   * @throws IOException if the issuer would have to be asked, and cannot be
   */
  public JsonNode verify(String token) throws Invalid, IOException {
    try {
      SignedJWT jwt = SignedJWT.parse(token);
      checkHeader(jwt.getHeader());
      require(
          keys.of(jwt.getHeader()).stream().anyMatch(key -> isSignedBy(jwt, key)),
          "is not signed by a key of the issuer");
      checkClaims(jwt.getJWTClaimsSet());
      return Json.of(jwt.getPayload().toJSONObject());
    } catch (ParseException | RuntimeException e) {
      // The parser answers some malformed headers with unchecked exceptions.
      throw new Invalid("The token is not a well-formed signed JWT.");
    }
  }

  private void checkHeader(JWSHeader header) throws Invalid {
    require(
        algorithms.contains(header.getAlgorithm().getName()),
        "is signed with an algorithm that is not accepted");
    require(header.getKeyID() != null, "has no kid");
    require(header.getCriticalParams() == null, "has critical header parameters");
    require(
        header.getType() == null || TOKEN_TYPE.matcher(header.getType().getType()).matches(),
        "is not of an access or ID token's type");
  }

  private static boolean isSignedBy(SignedJWT jwt, JWK key) {
    try {
      return switch (key) {
        case RSAKey rsa -> rsa.size() >= SMALLEST_RSA_KEY && jwt.verify(new RSASSAVerifier(rsa));
        case ECKey ec -> jwt.verify(new ECDSAVerifier(ec));
        case OctetKeyPair edwards ->
            jwt.getHeader().getAlgorithm().equals(JWSAlgorithm.EdDSA)
                && edwards.getCurve().equals(Curve.Ed25519)
                && isSignedByEd25519(jwt, edwards);
        default -> false;
      };
    } catch (JOSEException | GeneralSecurityException wrongKindOfKey) {
      return false;
    }
  }

  /** Nimbus would need another library for what the JDK has. */
  private static boolean isSignedByEd25519(SignedJWT jwt, OctetKeyPair key)
      throws GeneralSecurityException {
    byte[] encoded =
        HexFormat.of().parseHex(ED25519_PREFIX + HexFormat.of().formatHex(key.getDecodedX()));
    Signature signature = Signature.getInstance("Ed25519");
    signature.initVerify(
        KeyFactory.getInstance("Ed25519").generatePublic(new X509EncodedKeySpec(encoded)));
    signature.update(jwt.getSigningInput());
    return signature.verify(jwt.getSignature().decode());
  }

  private void checkClaims(JWTClaimsSet claims) throws Invalid {
    require(issuer.isNamed(claims.getIssuer()), "is from another issuer");
    // Nimbus counts a claim that is null as present.
    require(claims.getExpirationTime() != null, "has no exp");
    require(claims.getSubject() != null && !claims.getSubject().isBlank(), "has no sub");
    try {
      audienceAndTime.verify(claims, null);
    } catch (ExpiredJWTException e) {
      throw new Invalid("The token has expired.");
    } catch (BadJWTException e) {
      require(claims.getAudience().contains(audience), "is for another audience");
      throw new Invalid("The token is not valid yet.");
    }
  }

  static void require(boolean holds, String otherwise) throws Invalid {
    if (!holds) {
      throw new Invalid("The token " + otherwise + ".");
    }
  }
}
