package io.arangomcp.identity;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.arangomcp.config.IdentitySettings;
import io.arangomcp.config.Settings;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks an access token. Only the issuer's published keys count, whatever the token points to. */
final class TokenVerifier {
  /** Other types, such as logout tokens, are signed by the same keys for another purpose. */
  private static final Pattern ACCESS_TOKEN_TYPE =
      Pattern.compile("(?i)(application/)?(at\\+)?jwt");

  private static final int SMALLEST_RSA_KEY = 2048;

  /** What turns a raw Ed25519 key into the X.509 form that the JDK reads (RFC 8410). */
  private static final String ED25519_PREFIX = "302a300506032b6570032100";

  record Verified(String actor, Grant grant) {}

  /** The message says why, and holds nothing from the token. */
  static final class Invalid extends Exception {
    private static final long serialVersionUID = 1L;

    Invalid(String message) {
      super(message, null, false, false);
    }
  }

  private final Issuer issuer;
  private final SigningKeys keys;
  private final InstantSource clock;
  private final List<String> algorithms;
  private final String audience;
  private final String actorClaim;
  private final String databaseClaim;
  private final Duration skew;

  TokenVerifier(Issuer issuer, Settings settings, InstantSource clock) {
    this.issuer = issuer;
    this.keys = new SigningKeys(issuer, clock);
    this.clock = clock;
    algorithms = settings.get(IdentitySettings.ALGORITHMS);
    audience = settings.get(IdentitySettings.AUDIENCE);
    actorClaim = settings.get(IdentitySettings.ACTOR_CLAIM);
    databaseClaim = settings.get(IdentitySettings.DATABASE_CLAIM);
    skew = settings.get(IdentitySettings.CLOCK_SKEW);
  }

  Verified verify(String token) throws Invalid, Issuer.Unusable {
    try {
      SignedJWT jwt = SignedJWT.parse(token);
      checkHeader(jwt.getHeader());
      require(
          keys.named(jwt.getHeader().getKeyID()).stream().anyMatch(key -> isSignedBy(jwt, key)),
          "is not signed by a key of the issuer");
      return checkClaims(jwt.getJWTClaimsSet());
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
        header.getType() == null || ACCESS_TOKEN_TYPE.matcher(header.getType().getType()).matches(),
        "is not of an access token's type");
  }

  private static boolean isSignedBy(SignedJWT jwt, JWK key) {
    JWSAlgorithm algorithm = jwt.getHeader().getAlgorithm();
    if ((key.getKeyUse() != null && !key.getKeyUse().equals(KeyUse.SIGNATURE))
        || (key.getAlgorithm() != null && !key.getAlgorithm().equals(algorithm))) {
      return false;
    }
    try {
      return switch (key) {
        case RSAKey rsa -> rsa.size() >= SMALLEST_RSA_KEY && jwt.verify(new RSASSAVerifier(rsa));
        case ECKey ec -> jwt.verify(new ECDSAVerifier(ec));
        case OctetKeyPair edwards ->
            algorithm.equals(JWSAlgorithm.EdDSA)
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

  private Verified checkClaims(JWTClaimsSet claims) throws Invalid {
    Instant now = clock.instant();
    require(issuer.isNamed(claims.getIssuer()), "is from another issuer");
    require(claims.getAudience().contains(audience), "is for another audience");
    require(claims.getExpirationTime() != null, "has no exp");
    require(now.minus(skew).isBefore(claims.getExpirationTime().toInstant()), "has expired");
    require(
        claims.getNotBeforeTime() == null
            || !now.plus(skew).isBefore(claims.getNotBeforeTime().toInstant()),
        "is not valid yet");
    require(claims.getSubject() != null && !claims.getSubject().isBlank(), "has no sub");
    if (!(claims.getClaim(actorClaim) instanceof String actor) || actor.isBlank()) {
      throw new Invalid("The token does not name its actor.");
    }
    if (!(claims.getClaim("scope") instanceof String scope)) {
      throw new Invalid("The token has no scope, as one string with spaces.");
    }
    if (!(claims.getClaim(databaseClaim) instanceof List<?> databases)
        || databases.isEmpty()
        || !databases.stream().allMatch(name -> name instanceof String text && !text.isEmpty())) {
      throw new Invalid("The token has no list of database names.");
    }
    return new Verified(
        actor,
        new Grant(
            Set.copyOf(List.of(scope.split(" ", -1))),
            databases.stream().map(String.class::cast).collect(Collectors.toSet())));
  }

  private static void require(boolean holds, String otherwise) throws Invalid {
    if (!holds) {
      throw new Invalid("The token " + otherwise + ".");
    }
  }
}
