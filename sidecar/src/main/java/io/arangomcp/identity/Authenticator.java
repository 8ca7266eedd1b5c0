package io.arangomcp.identity;

import java.util.Optional;

/** Finds out who sent an HTTP request. */
@FunctionalInterface
public interface Authenticator {
  /**
   * @param authorization the request's Authorization header, if it has one
   * @throws HttpRefusal if the request is not to be served
   */
  Caller authenticate(Optional<String> authorization);
}
