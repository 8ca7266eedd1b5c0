package io.arangomcp.identity;

import io.arangomcp.config.Login;

/**
 * Whoever made a request.
 *
 * @param actor the name that limits, confirmations, cursors and transactions are bound to
 * @param login the database user that the caller's work runs as
 */
public record Caller(String actor, Login login) {
  /** The person at the keyboard: on stdio, or on loopback HTTP without authentication. */
  public static Caller local(Login login) {
    return new Caller("local-stdio", login);
  }
}
