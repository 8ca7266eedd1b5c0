package io.arangomcp.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ConsoleSettings;
import io.arangomcp.console.Sessions.Session;
import io.arangomcp.telemetry.Verdict;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Signing in and out. Only a session's cookie opens the console; no other header is looked at. */
final class Door {
  private static final String COOKIE = "arangodb_mcp_console";
  private static final int MOST_GUESSES_A_MINUTE = 10;
  private static final int LONGEST_NAME = 100;

  private final Sessions sessions;
  private final Trail trail;
  private final Optional<String> secret;
  private final String role;
  private final Optional<OidcSignIn> oidc;
  private final Optional<Invitations> invitations;
  private final Cache<String, AtomicInteger> guesses;

  Door(Installation installation, Optional<OidcSignIn> oidc, Optional<Invitations> invitations) {
    this.sessions =
        new Sessions(installation.store(), installation.settings(), installation.clock());
    this.trail = new Trail(installation.audit());
    this.secret = installation.settings().find(ConsoleSettings.SECRET);
    this.role = installation.settings().get(ConsoleSettings.ROLE);
    this.oidc = oidc;
    this.invitations = invitations;
    this.guesses =
        Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .ticker(() -> TimeUnit.MILLISECONDS.toNanos(installation.clock().millis()))
            .build();
  }

  Optional<Session> session(Visit visit) {
    return visit.cookie(COOKIE).flatMap(sessions::find);
  }

  void turnAway(Visit visit) {
    String id = visit.isPost() ? visit.field("id") : visit.query("id");
    String next =
        Routes.pageOrHome(visit.path().equals(Routes.REQUEST) ? Routes.request(id) : visit.path());
    visit.redirect(
        Routes.SIGN_IN
            + "?next="
            + URLEncoder.encode(next, UTF_8)
            + (visit.isPost() ? "&problem=session" : ""));
  }

  void show(Visit visit) {
    String problem =
        switch (visit.query("problem")) {
          case "session" -> "Your session has ended, so that was not done.";
          case "role" -> "Your account does not have the role " + role + ".";
          case "oidc" -> "The identity provider did not sign you in.";
          case "link" -> "That link has expired or been used.";
          default -> "";
        };
    show(visit, 200, visit.query("next"), problem);
  }

  private void show(Visit visit, int status, String wanted, String problem) {
    String next = Routes.pageOrHome(wanted);
    Html body =
        Html.of(
            "<p class=\"muted\">Approve, review and undo what assistants do in ArangoDB.</p>{}{}{}{}",
            problem.isEmpty() ? Html.NONE : Parts.notice("bad", problem),
            Html.when(
                oidc.isPresent(),
                "<a class=\"button primary\" href=\"{}?next={}\">Continue with single sign-on</a>",
                Routes.OIDC_START,
                URLEncoder.encode(next, UTF_8)),
            Html.when(
                invitations.isPresent(),
                """
                <form method="post" action="{}">{}<button class="primary">Open in my browser</button></form>
                <p class="muted">The server opens a new tab on this computer, and that tab is signed in.</p>""",
                Routes.REOPEN,
                Parts.hidden("next", next)),
            Html.when(
                secret.isPresent(),
                """
                <form method="post" action="{}">{}
                <label for="name">Your name</label><input id="name" name="name" required maxlength="{}" autocomplete="username">
                <label for="secret">Operator secret</label><input id="secret" name="secret" type="password" required autocomplete="current-password">
                <button{}>Sign in</button>
                </form>""",
                Routes.SIGN_IN,
                Parts.hidden("next", next),
                LONGEST_NAME,
                Html.when(oidc.isEmpty() && invitations.isEmpty(), " class=\"primary\"")));
    visit.send(status, Frame.bare("Sign in", body));
  }

  void bySecret(Visit visit) {
    String next = visit.field("next");
    String name = visit.field("name").strip();
    if (name.isEmpty() || name.length() > LONGEST_NAME) {
      show(visit, 400, next, "Give your name, for the audit trail.");
      return;
    }
    AtomicInteger guessed =
        guesses.get(visit.request.remotePeer().host(), _ -> new AtomicInteger());
    if (guessed.incrementAndGet() > MOST_GUESSES_A_MINUTE) {
      visit.response.header("Retry-After", "60");
      show(visit, 429, next, "There were too many wrong secrets. Wait a minute.");
      return;
    }
    Operator operator = new Operator(name, List.of(name), "secret");
    if (secret
        .filter(truth -> Texts.isSameSecret(visit.field("secret").strip(), truth))
        .isEmpty()) {
      trail.record(operator, "sign-in", Json.object(), Verdict.DENIED);
      show(visit, 403, next, "That is not the operator secret.");
      return;
    }
    guessed.decrementAndGet();
    admit(visit, operator);
    visit.redirect(Routes.pageOrHome(next));
  }

  void byTicket(Visit visit) {
    Optional<String> page = invitations.flatMap(sent -> sent.redeem(visit.query("ticket")));
    page.ifPresent(_ -> admit(visit, Operator.LOCAL));
    visit.redirect(page.orElse(Routes.SIGN_IN + "?problem=link"));
  }

  void reopen(Visit visit, URI address) {
    if (!invitations.orElseThrow().send(address, Routes.pageOrHome(visit.field("next")))) {
      throw new Refusal(
          500, "The browser did not start", "Name it in BROWSER, in the server's environment.");
    }
    visit.send(
        200,
        Frame.bare(
            "Look for the new tab", Html.of("<p class=\"muted\">You can close this one.</p>")));
  }

  void toIssuer(Visit visit) {
    oidc.orElseThrow().start(visit, Routes.pageOrHome(visit.query("next")));
  }

  void fromIssuer(Visit visit) {
    OidcSignIn.Identified found = oidc.orElseThrow().finish(visit).orElse(null);
    if (found == null) {
      visit.redirect(Routes.SIGN_IN + "?problem=oidc");
    } else if (!found.hasRole()) {
      trail.record(found.person(), "sign-in", Json.object(), Verdict.DENIED);
      visit.redirect(Routes.SIGN_IN + "?problem=role");
    } else {
      admit(visit, found.person());
      visit.redirect(Routes.pageOrHome(found.next()));
    }
  }

  private void admit(Visit visit, Operator operator) {
    visit.setCookie(COOKIE, sessions.open(operator), Sessions.LIFETIME);
    trail.record(operator, "sign-in", Json.object(), Verdict.SUCCESS);
  }

  void signOut(Visit visit) {
    visit.cookie(COOKIE).ifPresent(sessions::close);
    visit.clearCookie(COOKIE);
    visit.redirect(Routes.SIGN_IN);
  }
}
