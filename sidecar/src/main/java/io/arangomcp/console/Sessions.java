package io.arangomcp.console;

import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ConsoleSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.state.StateStore;
import io.arangomcp.state.StateStore.Kind;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Who is signed in. The store holds a keyed digest of each cookie, so reading it opens no session,
 * and changing a secret or the role ends them all.
 */
final class Sessions {
  /** Also the longest that an operator outlasts their role at the issuer. */
  static final Duration LIFETIME = Duration.ofHours(1);

  /**
   * @param formToken what each of this session's forms must send back
   */
  record Session(Operator operator, String formToken) {}

  private final StateStore store;
  private final InstantSource clock;
  private final String key;

  Sessions(StateStore store, Settings settings, InstantSource clock) {
    this.store = store;
    this.clock = clock;
    this.key =
        Json.text(
            Json.array(
                Stream.of(
                        ConsoleSettings.SECRET, ConsoleSettings.CLIENT_SECRET, ConsoleSettings.ROLE)
                    .map(setting -> settings.find(setting).orElse(""))
                    .toList()));
  }

  /** Gives the new session's cookie. */
  String open(Operator operator) {
    String cookie = Texts.randomId();
    store.put(
        Kind.CONSOLE_SESSION,
        Texts.hmac(key, cookie),
        new StateStore.Entry(
            operator.name(),
            Json.object("actors", operator.actors(), "via", operator.via()),
            clock.instant().plus(LIFETIME)));
    return cookie;
  }

  Optional<Session> find(String cookie) {
    return store
        .get(Kind.CONSOLE_SESSION, Texts.hmac(key, cookie))
        .map(
            entry ->
                new Operator(
                    entry.owner(),
                    Json.strings(entry.value().path("actors")),
                    entry.value().path("via").asText()))
        .map(operator -> new Session(operator, Texts.hmac(cookie, "form")));
  }

  void close(String cookie) {
    store.take(Kind.CONSOLE_SESSION, Texts.hmac(key, cookie));
  }
}
