package io.arangomcp.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ConsoleSettings;
import io.arangomcp.config.IdentitySettings;
import io.arangomcp.config.Settings;
import io.arangomcp.identity.Issuer;
import io.arangomcp.identity.TokenVerifier;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Signs operators in by OpenID's code flow, with state, nonce and PKCE.
 *
 * <p>All three derive from one random secret in a cookie, so only the browser that began a sign-in
 * can finish it, on any replica, and strangers make the server remember nothing. The tokens never
 * leave the server, and no token that a visitor presents, an assistant's included, is looked at.
 *
 * <p>Helidon's OIDC feature is no help here: it only redeems a code in a route that hands the
 * tokens to the browser, and its check of them follows no rotation of keys.
 */
public final class OidcSignIn {
  private static final Logger LOG = Logger.getLogger(OidcSignIn.class.getName());
  private static final Duration TIME_TO_SIGN_IN = Duration.ofMinutes(10);
  private static final String COOKIE = "arangodb_mcp_sign_in";

  /**
   * The person whom the issuer vouches for.
   *
   * @param next the page that they asked for
   */
  record Identified(Operator person, boolean hasRole, String next) {}

  private final Issuer issuer;
  private final TokenVerifier verifier;
  private final Optional<URI> publicUrl;
  private final String clientId;
  private final String clientLogin;
  private final Settings settings;

  /**
   * Contacts nothing yet.
   *
   * @param publicUrl if empty, the browser comes back to the host that it asked
   */
  public OidcSignIn(Settings settings, Optional<URI> publicUrl, InstantSource clock) {
    this.settings = settings;
    this.publicUrl = publicUrl;
    boolean ownIssuer = settings.find(ConsoleSettings.ISSUER).isPresent();
    issuer = new Issuer(settings, ownIssuer ? ConsoleSettings.ISSUER : IdentitySettings.ISSUER);
    clientId = settings.get(ConsoleSettings.CLIENT_ID);
    String login = encoded(clientId) + ":" + encoded(settings.get(ConsoleSettings.CLIENT_SECRET));
    clientLogin = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));

    Duration skew = settings.get(IdentitySettings.CLOCK_SKEW);
    // MCP_OIDC_ALGORITHMS is about callers' tokens, which may be another issuer's.
    verifier = new TokenVerifier(issuer, clientId, IdentitySettings.KNOWN_ALGORITHMS, skew, clock);
  }

  /** Sends the browser to the issuer. */
  void start(BrowserRequest browser) {
    String next = Routes.pageOrHome(browser.query("next"));
    URI endpoint;
    try {
      endpoint = issuer.endpoint("authorization_endpoint");
    } catch (IOException e) {
      LOG.warning(e.getMessage());
      throw new ErrorPage(
          502, "The identity provider does not answer", "The server's log has the details.");
    }
    String secret = Texts.randomId();
    byte[] challenge =
        HexFormat.of().parseHex(Texts.sha256(Texts.hmac(secret, "pkce").getBytes(UTF_8)));
    String scopes = String.join(" ", settings.get(ConsoleSettings.SCOPES));
    Map<String, String> fields = new HashMap<>();
    fields.put("response_type", "code");
    fields.put("client_id", clientId);
    fields.put("redirect_uri", callback(browser));
    fields.put("scope", ("openid " + scopes).strip());
    fields.put("state", Texts.hmac(secret, "state"));
    fields.put("nonce", Texts.hmac(secret, "nonce"));
    fields.put("code_challenge", Base64.getUrlEncoder().withoutPadding().encodeToString(challenge));
    fields.put("code_challenge_method", "S256");
    browser.setCookie(COOKIE, secret + next, TIME_TO_SIGN_IN);
    browser.redirect(endpoint + (endpoint.getRawQuery() == null ? "?" : "&") + form(fields));
  }

  /** Redeems the code. Empty unless this browser asked for it, and it gives a valid ID token. */
  Optional<Identified> finish(BrowserRequest browser) {
    String[] secretAndPage = browser.cookie(COOKIE).orElse("").split("/", 2);
    String secret = secretAndPage[0];
    browser.clearCookie(COOKIE);
    if (secretAndPage.length < 2
        || secret.isEmpty()
        || browser.query("code").isEmpty()
        || !Texts.isSameSecret(browser.query("state"), Texts.hmac(secret, "state"))) {
      return Optional.empty();
    }
    String redemption =
        form(
            Map.of(
                "grant_type", "authorization_code",
                "code", browser.query("code"),
                "redirect_uri", callback(browser),
                "code_verifier", Texts.hmac(secret, "pkce")));
    try {
      JsonNode claims =
          verifier.verify(issuer.requestTokens(clientLogin, redemption).path("id_token").asText());
      if (claims.path("nonce").asText().equals(Texts.hmac(secret, "nonce"))) {
        return Optional.of(
            new Identified(operatorOf(claims), hasRole(claims), "/" + secretAndPage[1]));
      }
      LOG.warning("A sign-in to the console failed. The token is for another sign-in.");
    } catch (IOException | TokenVerifier.Invalid e) {
      LOG.warning("A sign-in to the console failed. " + e.getMessage());
    }
    return Optional.empty();
  }

  private String callback(BrowserRequest browser) {
    Optional<String> origin = publicUrl.map(url -> url.getScheme() + "://" + url.getRawAuthority());
    return origin.orElseGet(browser::origin) + Routes.OIDC_CALLBACK;
  }

  private static String form(Map<String, String> fields) {
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + encoded(field.getValue()))
        .collect(Collectors.joining("&"));
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  private boolean hasRole(JsonNode claims) {
    String role = settings.get(ConsoleSettings.ROLE);
    String roleClaim = settings.get(ConsoleSettings.ROLE_CLAIM);
    String pointer = "/" + roleClaim.replace('.', '/');
    JsonNode roles = claims.has(roleClaim) ? claims.get(roleClaim) : claims.at(pointer);
    return role.equals(roles.textValue())
        || (roles.isArray() && roles.valueStream().anyMatch(each -> role.equals(each.textValue())));
  }

  /** Callers may go by a token's claim or by a database user's name, so every name counts. */
  private Operator operatorOf(JsonNode claims) {
    String actorClaim = settings.get(IdentitySettings.ACTOR_CLAIM);
    List<String> names =
        Stream.of("preferred_username", "email", actorClaim, "sub")
            .map(claim -> claims.path(claim).asText(""))
            .filter(name -> !name.isBlank())
            .distinct()
            .toList();
    return new Operator(names.getFirst(), names, "oidc");
  }
}
