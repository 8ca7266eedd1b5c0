package io.arangomcp.config;

import io.arangomcp.common.Json;

/** What ArangoDB is shown to identify a database user. Its text form has no secret in it. */
public sealed interface Login {
  record Password(String username, String password) implements Login {
    @Override
    public String toString() {
      return "user " + Json.quote(username);
    }
  }

  /** A JWT, sent as a bearer token. */
  record Token(String token) implements Login {
    @Override
    public String toString() {
      return "the token";
    }
  }
}
