package io.arangomcp.console;

import io.arangomcp.common.Texts;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Signs the person at this computer in, by opening their browser on a link with a ticket.
 *
 * <p>The ticket goes to the browser's command line and nowhere else: no reply, log or file has it.
 * It works once and briefly, so what the process list or the history shows later is worthless.
 */
public final class SignInTickets {
  private static final Duration LIFETIME = Duration.ofMinutes(2);

  /** A run of calls must not bury the screen in tabs. */
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private record Ticket(String page, Instant expiresAt) {}

  private final Map<String, Ticket> tickets = new HashMap<>();
  private final Browser browser;
  private final InstantSource clock;
  private Instant quietUntil = Instant.MIN;
  private volatile boolean lastOpened = true;

  SignInTickets(Browser browser, InstantSource clock) {
    this.browser = browser;
    this.clock = clock;
  }

  /** Whether a browser has opened, for this page or a moment ago for another. */
  boolean send(URI console, String page) {
    Optional<URI> link = issue(page).map(id -> console.resolve(Routes.ENTER + "?ticket=" + id));
    link.ifPresent(address -> lastOpened = browser.open(address));
    return lastOpened;
  }

  private synchronized Optional<String> issue(String page) {
    Instant now = clock.instant();
    if (now.isBefore(quietUntil)) {
      return Optional.empty();
    }
    quietUntil = now.plus(PAUSE);
    tickets.values().removeIf(ticket -> ticket.expiresAt().isBefore(now));
    String ticket = Texts.randomId();
    tickets.put(ticket, new Ticket(page, now.plus(LIFETIME)));
    return Optional.of(ticket);
  }

  /** The page that the ticket was for. */
  synchronized Optional<String> redeem(String ticket) {
    return Optional.ofNullable(tickets.remove(ticket))
        .filter(found -> found.expiresAt().isAfter(clock.instant()))
        .map(Ticket::page);
  }
}
