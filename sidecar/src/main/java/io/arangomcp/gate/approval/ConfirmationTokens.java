package io.arangomcp.gate.approval;

import static io.arangomcp.common.FailureCode.CONFIRMATION_ACTION_MISMATCH;
import static io.arangomcp.common.FailureCode.CONFIRMATION_ACTOR_MISMATCH;
import static io.arangomcp.common.FailureCode.CONFIRMATION_EXPIRED;
import static io.arangomcp.common.FailureCode.CONFIRMATION_INVALID;
import static io.arangomcp.common.FailureCode.CONFIRMATION_PARAMETERS_MISMATCH;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.write.Consent;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.policy.SharedArgument;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;

/** Mints and verifies the tokens by which an operator confirms one call. */
public final class ConfirmationTokens {
  public static final int LONGEST_LIFE_SECONDS = 300;

  private static final int CLOCK_SKEW_SECONDS = 30;

  /**
   * Ours beside the contract's claims, which have whole seconds only: it orders a token and a write
   * in the same second.
   */
  private static final String ISSUED_MILLIS = "iat_ms";

  /** Ours too: the binding of the preview that the operator was shown. */
  private static final String PREVIEW = "preview";

  /**
   * @param issuedBy the last instant at which it can have been minted
   */
  record Verified(String id, Instant issuedBy, Instant expiresAt, Optional<JsonNode> binding) {}

  private final String secret;

  public ConfirmationTokens(String secret) {
    this.secret = secret;
  }

  /** A token that is bound to the call alone. */
  public String mint(
      String actor, String action, ObjectNode arguments, Instant now, int lifeSeconds) {
    return mint(actor, action, arguments, new Consent(now, Optional.empty()), lifeSeconds);
  }

  public String mint(
      String actor, String action, ObjectNode arguments, Consent consent, int lifeSeconds) {
    ObjectNode claims =
        claims(
                actor,
                action,
                arguments,
                consent.at().getEpochSecond(),
                lifeSeconds,
                Texts.randomId())
            .put(ISSUED_MILLIS, consent.at().toEpochMilli());
    consent.binding().ifPresent(binding -> claims.set(PREVIEW, binding));
    return sign(claims);
  }

  static ObjectNode claims(
      String actor,
      String action,
      ObjectNode arguments,
      long issuedAt,
      int lifeSeconds,
      String id) {
    return Json.object(
        "action", action,
        "actor", actor,
        "exp", issuedAt + lifeSeconds,
        "iat", issuedAt,
        "jti", id,
        "parameters_sha256", digest(arguments),
        "v", 1);
  }

  String sign(ObjectNode claims) {
    byte[] json = CanonicalJson.of(claims).getBytes(UTF_8);
    String payload = Base64.getUrlEncoder().withoutPadding().encodeToString(json);
    return payload + "." + Texts.hmac(secret, payload);
  }

  /** The arguments that a token covers: all that were sent, but the token. */
  static String covered(ObjectNode arguments) {
    ObjectNode copy = Json.shallowCopy(arguments);
    return CanonicalJson.of(copy.without(SharedArgument.CONFIRMATION_TOKEN.wireName()));
  }

  static String digest(ObjectNode arguments) {
    return Texts.sha256(covered(arguments).getBytes(UTF_8));
  }

  /** Makes every check but whether the token was used before. */
  Verified verify(String token, String actor, String action, ObjectNode arguments, Instant now) {
    JsonNode claims = authentic(token);
    long issuedAt = claims.path("iat").asLong();
    long expiresAt = claims.path("exp").asLong();
    boolean valid =
        claims.path("iat").isIntegralNumber()
            && claims.path("exp").isIntegralNumber()
            && claims.path("jti").isTextual()
            && claims.path("v").equals(IntNode.valueOf(1))
            && issuedAt <= now.getEpochSecond() + CLOCK_SKEW_SECONDS;
    require(valid, CONFIRMATION_INVALID, "is not valid");
    require(expiresAt > now.getEpochSecond(), CONFIRMATION_EXPIRED, "has expired");
    boolean shortLived = expiresAt > issuedAt && issuedAt >= expiresAt - LONGEST_LIFE_SECONDS;
    require(shortLived, CONFIRMATION_INVALID, "has a lifetime outside 1 to 300 seconds");
    boolean sameActor = actor.equals(claims.path("actor").textValue());
    require(sameActor, CONFIRMATION_ACTOR_MISMATCH, "is for another actor");
    boolean sameTool = action.equals(claims.path("action").textValue());
    require(sameTool, CONFIRMATION_ACTION_MISMATCH, "is for another tool");
    boolean sameArguments = digest(arguments).equals(claims.path("parameters_sha256").textValue());
    require(sameArguments, CONFIRMATION_PARAMETERS_MISMATCH, "is for other arguments");
    Instant issuedBy =
        Instant.ofEpochMilli(claims.path(ISSUED_MILLIS).asLong(issuedAt * 1000 + 999));
    return new Verified(
        claims.path("jti").asText(),
        issuedBy,
        Instant.ofEpochSecond(expiresAt),
        Optional.ofNullable(claims.get(PREVIEW)));
  }

  private JsonNode authentic(String token) {
    String[] parts = token.strip().split("\\.", 2);
    boolean signed =
        parts.length == 2 && Texts.isSameSecret(parts[1], Texts.hmac(secret, parts[0]));
    require(signed, CONFIRMATION_INVALID, "was not signed with this server's secret");
    try {
      return Json.parseInput(Base64.getUrlDecoder().decode(parts[0]));
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new Failure(CONFIRMATION_INVALID, "The confirmation token is unreadable.", e);
    }
  }

  private static void require(boolean holds, FailureCode code, String otherwise) {
    if (!holds) {
      throw new Failure(code, "The confirmation token " + otherwise + ".");
    }
  }
}
