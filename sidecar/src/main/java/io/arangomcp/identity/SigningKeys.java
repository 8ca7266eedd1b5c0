package io.arangomcp.identity;

import com.nimbusds.jose.jwk.JWK;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Logger;

/**
 * The issuer's keys, as last fetched.
 *
 * <p>They are fetched again when their lifetime is over, and when a token names a key that is not
 * among them. Anyone can send such a token, so that kind of fetch, like a fetch after a failure,
 * happens at most once in {@link #PAUSE}. While the issuer is down the keys at hand stay good for
 * up to {@link #GRACE}, and their callers do not wait for it; any other token is turned away.
 */
final class SigningKeys {
  private static final Logger LOG = Logger.getLogger(SigningKeys.class.getName());
  private static final Duration PAUSE = Duration.ofSeconds(5);
  private static final Duration GRACE = Duration.ofHours(24);

  /**
   * @param pausedUntil when the next fetch may be made, unless it is for keys that have expired
   * @param failing whether the latest fetch failed
   */
  private record State(List<JWK> keys, Instant expiresAt, Instant pausedUntil, boolean failing) {
    List<JWK> named(String id) {
      return keys.stream().filter(key -> key.getKeyID().equals(id)).toList();
    }

    boolean wantsFetch(String id, Instant now) {
      boolean rested = !now.isBefore(pausedUntil);
      return failing ? rested : !now.isBefore(expiresAt) || (rested && named(id).isEmpty());
    }
  }

  private final ReentrantLock fetching = new ReentrantLock();
  private final Issuer issuer;
  private final InstantSource clock;
  private volatile State state = new State(List.of(), Instant.EPOCH, Instant.EPOCH, false);

  SigningKeys(Issuer issuer, InstantSource clock) {
    this.issuer = issuer;
    this.clock = clock;
  }

  /**
   * The keys with this id; none if the issuer has none.
   *
   * @throws Issuer.Unusable if that cannot be known
   */
  List<JWK> named(String id) throws Issuer.Unusable {
    State seen = state;
    if (seen.wantsFetch(id, clock.instant())) {
      if (!seen.failing() || trusted(seen, id).isEmpty()) {
        fetch(id);
      } else if (!fetching.isLocked()) {
        Thread.startVirtualThread(() -> fetch(id));
      }
      seen = state;
    }
    List<JWK> keys = trusted(seen, id);
    if (keys.isEmpty() && seen.failing()) {
      throw new Issuer.Unusable("the latest fetch of its keys failed");
    }
    return keys;
  }

  private List<JWK> trusted(State seen, String id) {
    return clock.instant().isBefore(seen.expiresAt().plus(GRACE)) ? seen.named(id) : List.of();
  }

  private void fetch(String id) {
    fetching.lock();
    try {
      State before = state;
      if (before.wantsFetch(id, clock.instant())) {
        state = fetched(before, id);
      }
    } finally {
      fetching.unlock();
    }
  }

  private State fetched(State before, String id) {
    boolean early = !before.failing() && clock.instant().isBefore(before.expiresAt());
    try {
      Issuer.Published published = issuer.fetchKeys();
      Instant now = clock.instant();
      boolean inVain = published.keys().stream().noneMatch(key -> key.getKeyID().equals(id));
      return new State(
          published.keys(),
          now.plus(published.lifetime()),
          early || inVain ? now.plus(PAUSE) : before.pausedUntil(),
          false);
    } catch (Issuer.Unusable e) {
      LOG.warning("The issuer " + issuer.name() + " cannot be used: " + e.getMessage() + ".");
      return new State(before.keys(), before.expiresAt(), clock.instant().plus(PAUSE), true);
    }
  }
}
