package io.arangomcp.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arangomcp.common.Json;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;

/** One shared token, standing for one actor. */
public final class StaticBearer implements Authenticator {
  private final byte[] expected;
  private final Caller caller;

  public StaticBearer(String token, Caller caller) {
    this.expected = ("Bearer " + token).getBytes(UTF_8);
    this.caller = caller;
  }

  @Override
  public Caller authenticate(Optional<String> authorization) {
    // isEqual's time depends on the length of its first argument alone, so that one is the guess.
    if (MessageDigest.isEqual(authorization.orElse("").getBytes(UTF_8), expected)) {
      return caller;
    }
    throw new HttpRefusal(
        401,
        Json.object("error", "unauthorized"),
        Map.of("WWW-Authenticate", "Bearer realm=\"mcp\""));
  }
}
