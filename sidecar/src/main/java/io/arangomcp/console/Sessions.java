package io.arangomcp.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ConsoleSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.state.StateStore;
import io.arangomcp.state.StateStore.Kind;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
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
    var parts =
        Stream.of(ConsoleSettings.SECRET, ConsoleSettings.CLIENT_SECRET, ConsoleSettings.ROLE);
    this.key = Json.text(Json.array(parts.map(part -> settings.find(part).orElse("")).toList()));
  }

  /** Gives the new session's cookie. */
  String open(Operator operator) {
    String cookie = Texts.randomId();
    ObjectNode value = Json.object("actors", operator.actors(), "via", operator.via());
    var entry = new StateStore.Entry(operator.name(), value, clock.instant().plus(LIFETIME));
    store.put(Kind.CONSOLE_SESSION, Texts.hmac(key, cookie), entry);
    return cookie;
  }

  Optional<Session> find(String cookie) {
    return store
        .get(Kind.CONSOLE_SESSION, Texts.hmac(key, cookie))
        .map(entry -> new Session(operatorIn(entry), Texts.hmac(cookie, "form")));
  }

  private static Operator operatorIn(StateStore.Entry entry) {
    List<String> actors = Json.strings(entry.value().path("actors"));
    return new Operator(entry.owner(), actors, entry.value().path("via").asText());
  }

  void close(String cookie) {
    store.take(Kind.CONSOLE_SESSION, Texts.hmac(key, cookie));
  }
}
