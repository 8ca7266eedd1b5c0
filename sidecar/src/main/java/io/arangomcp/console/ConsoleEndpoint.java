package io.arangomcp.console;

import static java.util.Objects.requireNonNull;

import io.arangomcp.common.Failure;
import io.arangomcp.common.Texts;
import io.arangomcp.console.Sessions.Session;
import io.arangomcp.gate.approval.Approval;
import io.arangomcp.gate.approval.Approvals;
import io.arangomcp.transport.http.Endpoint;
import io.arangomcp.transport.http.Http;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Everything under {@code /console}.
 *
 * <p>Only a POST acts. It must come from the console's own origin and, once signed in, carry the
 * session's form token. No page may be framed, cached, or load anything from elsewhere.
 */
public final class ConsoleEndpoint implements Endpoint {
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
              "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options", "nosniff",
          "Referrer-Policy", "same-origin",
          "Cross-Origin-Resource-Policy", "same-origin",
          "Cache-Control", "no-store");

  /** By path, then by method. */
  private final Map<String, Map<String, Consumer<BrowserRequest>>> routes = new HashMap<>();

  private final Supplier<URI> address;
  private final Approvals approvals;
  private final SignIn signIn;

  public ConsoleEndpoint(
      Installation installation,
      ConsoleScope scope,
      Supplier<URI> address,
      Optional<OidcSignIn> oidc,
      Optional<SignInTickets> tickets) {
    this.address = address;
    this.approvals = scope.approvals();
    this.signIn = new SignIn(installation, scope.store(), oidc, tickets);

    file(Routes.STYLE, "text/css");
    file(Routes.SCRIPT, "text/javascript");
    file(Routes.ICON, "image/svg+xml");
    open("GET", Routes.HOME + "/", browser -> browser.redirect(Routes.HOME));
    open("GET", Routes.SIGN_IN, signIn::show);
    open("POST", Routes.SIGN_IN, signIn::bySecret);
    if (oidc.isPresent()) {
      open("GET", Routes.OIDC_START, oidc.get()::start);
      open("GET", Routes.OIDC_CALLBACK, signIn::fromIssuer);
    }
    if (tickets.isPresent()) {
      open("GET", Routes.ENTER, signIn::byTicket);
      open("POST", Routes.REOPEN, browser -> signIn.reopen(browser, address.get()));
    }

    ApprovalPages requests = new ApprovalPages(installation, approvals);
    ChangePages changes = new ChangePages(installation, scope);
    SchemaPage schema = new SchemaPage(installation);
    StatusPages status = new StatusPages(installation, installation.settings());
    page("GET", Routes.HOME, (_, session) -> requests.list(session));
    page("GET", Routes.REQUEST, requests::one);
    page("GET", Routes.CHANGES, (_, session) -> changes.list(session));
    page("POST", Routes.UNDO_PREVIEW, changes::preview);
    page("GET", Routes.SCHEMA, (browser, _) -> schema.of(browser));
    page("GET", Routes.STATUS, (_, _) -> status.status());
    page("GET", Routes.CONNECT, (_, _) -> status.connect(address.get()));
    signedIn("POST", Routes.REQUEST, requests::answer);
    signedIn("POST", Routes.UNDO, changes::undo);
    signedIn("POST", Routes.SIGN_OUT, (browser, _) -> signIn.signOut(browser));
  }

  private void open(String method, String path, Consumer<BrowserRequest> handler) {
    routes.computeIfAbsent(path, _ -> new HashMap<>()).put(method, handler);
  }

  private void file(String path, String type) {
    open("GET", path, browser -> browser.send(200, type, Texts.resource(path)));
  }

  private void signedIn(String method, String path, BiConsumer<BrowserRequest, Session> handler) {
    Consumer<BrowserRequest> guarded =
        browser -> {
          Session session = signIn.session(browser).orElse(null);
          if (session == null) {
            signIn.turnAway(browser);
          } else if (browser.isPost()
              && !Texts.isSameSecret(browser.field("token"), session.formToken())) {
            throw foreignForm();
          } else {
            handler.accept(browser, session);
          }
        };
    open(method, path, guarded);
  }

  private void page(String method, String path, BiFunction<BrowserRequest, Session, Page> maker) {
    signedIn(
        method, path, (browser, session) -> show(browser, session, maker.apply(browser, session)));
  }

  private void show(BrowserRequest browser, Session session, Page page) {
    long waiting = approvals.all().stream().filter(Approval::isWaiting).count();
    browser.send(page.status(), PageLayout.around(page, session, waiting));
  }

  private static ErrorPage foreignForm() {
    String why = "It came from another site, or from an earlier session. Nothing was done.";
    return new ErrorPage(403, "That form was not accepted", why);
  }

  @Override
  public boolean serves(String path) {
    return routes.containsKey(path);
  }

  @Override
  public boolean checksOrigin() {
    return true;
  }

  @Override
  public void serve(ServerRequest request, ServerResponse response) {
    HEADERS.forEach(response::header);
    BrowserRequest browser = new BrowserRequest(request, response, address.get());
    Map<String, Consumer<BrowserRequest>> methods = requireNonNull(routes.get(browser.path()));
    Http.requireMethod(request, methods.keySet().stream().sorted().toArray(String[]::new));
    try {
      if (browser.isPost() && browser.isFromAnotherSite()) {
        throw foreignForm();
      }
      requireNonNull(methods.get(Http.method(request))).accept(browser);
    } catch (ErrorPage refusal) {
      explain(browser, refusal);
    } catch (Failure failure) {
      explain(browser, new ErrorPage(503, "The console cannot answer", failure.getMessage()));
    }
  }

  private static void explain(BrowserRequest browser, ErrorPage refusal) {
    String back = browser.path().startsWith(Routes.UNDO) ? Routes.CHANGES : Routes.HOME;
    String template = "<p>{}</p><a class=\"button\" href=\"{}\">Back to the console</a>";
    Html body = Html.of(template, refusal.explanation, back);
    browser.send(refusal.status, PageLayout.bare(refusal.title, body));
  }
}
