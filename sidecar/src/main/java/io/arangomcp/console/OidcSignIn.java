package io.arangomcp.console;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ConsoleSettings;
import io.arangomcp.config.IdentitySettings;
import io.arangomcp.config.Settings;
import io.arangomcp.identity.SecureUrls;
import io.arangomcp.transport.http.Http;
import io.helidon.http.HeaderNames;
import io.helidon.http.ServerResponseHeaders;
import io.helidon.http.SetCookie;
import io.helidon.security.AuthenticationResponse;
import io.helidon.security.Security;
import io.helidon.security.SecurityEnvironment;
import io.helidon.security.providers.oidc.OidcProvider;
import io.helidon.security.providers.oidc.common.OidcConfig;
import io.helidon.security.spi.AuditProvider;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * Signs operators in with Helidon's OIDC provider: the code flow, with state, nonce and PKCE.
 *
 * <p>Helidon would keep the tokens in cookies and believe them on each request. Here they never
 * leave the server: its answer to the callback is caught before it is sent, the ID token in it is
 * verified, and the browser gets a session instead. So no token that a visitor presents, an
 * assistant's included, is ever looked at.
 */
final class OidcSignIn {
  private static final Logger LOG = Logger.getLogger(OidcSignIn.class.getName());
  private static final Duration TIME_TO_SIGN_IN = Duration.ofMinutes(10);

  /**
   * The person whom the issuer vouches for.
   *
   * @param next the page that they asked for
   */
  record Identified(Operator person, boolean hasRole, String next) {}

  private final OidcConfig config;
  private final OidcCallback callback;
  private final Supplier<Security> redirector = new Lazy<>(this::security);
  private final String role;
  private final String roleClaim;
  private final String actorClaim;

  /**
   * Contacts nothing yet.
   *
   * @param publicUrl if empty, the browser comes back to the host that it asked
   */
  OidcSignIn(Settings settings, Optional<URI> publicUrl) {
    role = settings.get(ConsoleSettings.ROLE);
    roleClaim = settings.get(ConsoleSettings.ROLE_CLAIM);
    actorClaim = settings.get(IdentitySettings.ACTOR_CLAIM);
    URI issuer =
        SecureUrls.of(
            settings,
            settings.find(ConsoleSettings.ISSUER).isPresent()
                ? ConsoleSettings.ISSUER
                : IdentitySettings.ISSUER);
    String clientId = settings.get(ConsoleSettings.CLIENT_ID);
    OidcConfig.Builder builder =
        OidcConfig.builder()
            .identityUri(URI.create(issuer.toString().replaceFirst("/+$", "")))
            .clientId(clientId)
            .clientSecret(settings.get(ConsoleSettings.CLIENT_SECRET))
            .audience(clientId)
            .baseScopes(
                ("openid " + String.join(" ", settings.get(ConsoleSettings.SCOPES))).strip())
            .redirect(true)
            .redirectUri(Routes.OIDC_CALLBACK)
            .pkceEnabled(true)
            .useHeader(true)
            .clientTimeout(Duration.ofSeconds(10))
            .cookiePath(Routes.OIDC_CALLBACK)
            .cookieSameSite(SetCookie.SameSite.LAX)
            .cookieSecure(publicUrl.filter(url -> url.getScheme().equals("https")).isPresent())
            .cookieMaxAgeSeconds(TIME_TO_SIGN_IN.toSeconds())
            // The state cookie holds only the browser's own secrets, and any replica must read it.
            .cookieEncryptionEnabledState(false)
            // Without a password, Helidon would write one into the working folder.
            .cookieEncryptionPassword(Texts.randomId().toCharArray());
    publicUrl.ifPresent(
        url -> builder.frontendUri(url.getScheme() + "://" + url.getRawAuthority()));
    config = builder.build();
    callback = new OidcCallback(config);
  }

  /** Each one fetches the issuer's keys when first used, and never again. */
  private Security security() {
    return Security.builder()
        .addAuthenticationProvider(OidcProvider.create(config))
        .addAuditProvider((AuditProvider) () -> _ -> {})
        .disableTracing()
        .build();
  }

  private static AuthenticationResponse ask(Security security, SecurityEnvironment.Builder about) {
    return security.contextBuilder("console").env(about.build()).build().authenticate();
  }

  /** Sends the browser to the issuer. */
  void start(Visit visit, String next) {
    Map<String, List<String>> headers;
    try {
      headers =
          ask(
                  redirector.get(),
                  SecurityEnvironment.builder()
                      .transport(visit.request.isSecure() ? "https" : "http")
                      .header("Host", Http.header(visit.request, "Host").orElse(""))
                      .header(Security.HEADER_ORIG_URI, next))
              .responseHeaders();
    } catch (RuntimeException e) {
      LOG.log(Level.WARNING, "The console's OpenID issuer cannot be used.", e);
      headers = Map.of();
    }
    if (!headers.containsKey("Location")) {
      throw new Refusal(
          502, "The identity provider does not answer", "The server's log has the details.");
    }
    headers
        .getOrDefault("Set-Cookie", List.of())
        .forEach(cookie -> visit.response.header("Set-Cookie", cookie));
    visit.redirect(headers.get("Location").getFirst());
  }

  /**
   * Has Helidon check the state and the nonce and redeem the code.
   *
   * @return empty unless that gave a valid ID token
   */
  Optional<Identified> finish(Visit visit) {
    visit.response.headers().addCookie(config.stateCookieHandler().removeCookie().build());
    // Without a code Helidon would log the visitor's text, and it would try any tenant named.
    if (visit.query("code").isEmpty()
        || visit.request.query().contains(config.tenantParamName())
        || !visit.request.headers().cookies().contains(config.stateCookieHandler().cookieName())) {
      return Optional.empty();
    }
    ServerResponseHeaders answer = callback.answer(visit.request);
    // Helidon adds a count of its redirects to the page that was asked for.
    String next = answer.first(HeaderNames.LOCATION).orElse("").replaceFirst("[?&]h_ra=\\d+$", "");
    Optional<Identified> identified =
        config
            .idTokenCookieHandler()
            .findCookie(Map.of("Cookie", answer.all(HeaderNames.SET_COOKIE, List::of)))
            .filter(this::isValid)
            .map(token -> Json.parse(Base64.getUrlDecoder().decode(token.split("\\.", -1)[1])))
            .map(claims -> new Identified(operatorOf(claims), hasRole(claims), next));
    if (identified.isEmpty()) {
      LOG.warning(
          "A sign-in to the console failed: its state was stale, the issuer refused the code or the client's secret, or the ID token is not valid.");
    }
    return identified;
  }

  /** With a new provider each time, so that a rotation of keys locks nobody out. */
  private boolean isValid(String idToken) {
    return ask(
            security(),
            SecurityEnvironment.builder()
                .header("Authorization", "Bearer " + idToken)
                .header(Security.HEADER_ORIG_URI, Routes.HOME))
        .status()
        .isSuccess();
  }

  private boolean hasRole(JsonNode claims) {
    JsonNode roles =
        claims.has(roleClaim)
            ? claims.get(roleClaim)
            : claims.at("/" + roleClaim.replace('.', '/'));
    return role.equals(roles.textValue())
        || (roles.isArray() && roles.valueStream().anyMatch(each -> role.equals(each.textValue())));
  }

  /** Callers may go by a token's claim or by a database user's name, so every name counts. */
  private Operator operatorOf(JsonNode claims) {
    List<String> names =
        Stream.of("preferred_username", "email", actorClaim, "sub")
            .map(claim -> claims.path(claim).asText(""))
            .filter(name -> !name.isBlank())
            .distinct()
            .toList();
    return new Operator(names.getFirst(), names, "oidc");
  }
}
