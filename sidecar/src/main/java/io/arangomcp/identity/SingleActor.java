package io.arangomcp.identity;

import java.time.InstantSource;
import java.util.Optional;

/** Every request is one actor's. */
public final class SingleActor implements Authenticator {
  private static final String SCHEME = "Bearer ";

  private final Caller caller;
  private final Optional<String> token;
  private final GuessLimit guesses;

  /**
   * @param token the bearer token that its clients share; empty if anyone may call
   */
  public SingleActor(Caller caller, Optional<String> token, InstantSource clock) {
    this.caller = caller;
    this.token = token;
    guesses = new GuessLimit(clock);
  }

  @Override
  public Caller authenticate(Optional<String> authorization, ClientAddress from) {
    if (token.isEmpty()
        || authorization
            .filter(header -> header.startsWith(SCHEME))
            .filter(header -> guesses.matches(from, header.substring(SCHEME.length()), token.get()))
            .isPresent()) {
      return caller;
    }
    throw HttpRefusal.of(401, "unauthorized")
        .withHeader("WWW-Authenticate", "Bearer realm=\"mcp\"");
  }

  @Override
  public Optional<Caller> callerNamed(String actor) {
    return Optional.of(caller).filter(_ -> caller.actor().equals(actor));
  }
}
