package io.arangomcp.identity;

import java.util.Optional;

/** Finds out who sent an HTTP request. */
public interface Authenticator {
  /**
   * @param authorization the request's Authorization header, if it has one
   * @throws HttpRefusal if the request is not to be served
   */
  Caller authenticate(Optional<String> authorization, ClientAddress from);

  /** The actor with its own database login, for the console's undo; empty if that is not known. */
  Optional<Caller> callerNamed(String actor);
}
