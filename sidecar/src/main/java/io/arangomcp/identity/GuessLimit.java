package io.arangomcp.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.arangomcp.common.Texts;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.logging.Logger;

/**
 * Slows the guessing of passwords, tokens and secrets, without giving a guesser a way to lock their
 * owners out.
 *
 * <p>Wrong secrets count against the address that sends them, never against an account, and one
 * that is sent again counts once. An address at its limit is not told whether a secret is right,
 * unless that secret is too long to guess. A peer can make up the addresses that it forwards for,
 * so it has a limit too, which spares an account at an address from which it has logged in.
 *
 * <p>It counts in this process only. It cannot tell a guesser from the owner of a short secret who
 * has the very same address: both wait.
 */
public final class GuessLimit {
  private static final Logger LOG = Logger.getLogger(GuessLimit.class.getName());
  private static final Duration WINDOW = Duration.ofMinutes(1);
  private static final int MOST_PER_ADDRESS = 10;
  private static final int MOST_PER_PEER = 100;
  private static final int UNGUESSABLE_LENGTH = 32;

  /**
   * @param account empty where there is only one
   * @param guessable false if trying could never find the right secret
   */
  record Guess(String account, String secret, boolean guessable) {}

  private final String salt = Texts.randomId();
  private final Cache<ClientAddress, Set<Integer>> wrongByAddress;
  private final Cache<String, AtomicInteger> wrongByPeer;
  private final Cache<String, Boolean> loggedIn;

  public GuessLimit(InstantSource clock) {
    wrongByAddress = cache(WINDOW, clock);
    wrongByPeer = cache(WINDOW, clock);
    loggedIn = cache(Duration.ofDays(30), clock);
  }

  static <K, V> Cache<K, V> cache(Duration lifetime, InstantSource clock) {
    return Caffeine.newBuilder()
        .maximumSize(10_000)
        .expireAfterWrite(lifetime)
        .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
        .build();
  }

  /**
   * Whether the guess is the secret.
   *
   * @throws HttpRefusal in place of an answer, after too many wrong ones
   */
  public boolean matches(ClientAddress from, String guess, String secret) {
    Guess tried = new Guess("", guess, secret.length() < UNGUESSABLE_LENGTH);
    Optional<String> right = Optional.of(guess).filter(_ -> Texts.isSameSecret(guess, secret));
    return check(from, tried, () -> right).isPresent();
  }

  /**
   * @param judge empty for a wrong guess
   */
  <T> Optional<T> check(ClientAddress from, Guess guess, Supplier<Optional<T>> judge) {
    String owner = Texts.sha256((from + guess.account()).getBytes(UTF_8));
    if (guess.guessable()) {
      requireRoom(from, owner);
    }
    Optional<T> verdict = judge.get();
    // Guesses sent together all pass the check above, so each is held to those that ended before
    // it.
    synchronized (this) {
      if (guess.guessable() || verdict.isEmpty()) {
        requireRoom(from, owner);
      }
      if (verdict.isPresent()) {
        loggedIn.put(owner, true);
      } else {
        count(from, guess);
      }
    }
    return verdict;
  }

  private synchronized void requireRoom(ClientAddress from, String owner) {
    Set<Integer> byAddress = wrongByAddress.getIfPresent(from);
    AtomicInteger byPeer = wrongByPeer.getIfPresent(from.peer());
    boolean addressFull = byAddress != null && byAddress.size() >= MOST_PER_ADDRESS;
    boolean peerFull = byPeer != null && byPeer.get() >= MOST_PER_PEER;
    if (addressFull || (peerFull && loggedIn.getIfPresent(owner) == null)) {
      String why = "Too many wrong logins came from your address. Nothing was run. Wait a minute.";
      throw HttpRefusal.of(429, "too_many_attempts", why)
          .withHeader("Retry-After", Long.toString(WINDOW.toSeconds()));
    }
  }

  private void count(ClientAddress from, Guess guess) {
    Set<Integer> wrong = wrongByAddress.get(from, _ -> new HashSet<>());
    // Keyed, so that nobody can choose guesses that count as one.
    if (wrong.add(Texts.hmac(salt, guess.account() + ":" + guess.secret()).hashCode())) {
      int byPeer = wrongByPeer.get(from.peer(), _ -> new AtomicInteger()).incrementAndGet();
      if (wrong.size() == MOST_PER_ADDRESS || byPeer == MOST_PER_PEER) {
        LOG.warning(
            "Too many wrong logins came from %s, by way of %s."
                .formatted(from.forwardedFor(), from.peer()));
      }
    }
  }
}
