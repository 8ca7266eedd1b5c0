package io.arangomcp.identity;

import static io.arangomcp.identity.TokenVerifier.require;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.config.IdentitySettings;
import io.arangomcp.config.Settings;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An OAuth resource server. The issuer is first contacted when a token arrives. */
public final class OidcBearer implements Authenticator {
  private static final String METADATA_PATH = "/.well-known/oauth-protected-resource";

  static final Pattern BEARER = Pattern.compile("(?i:Bearer) +([\\w.-]+) *");

  private final TokenVerifier verifier;
  private final String actorClaim;
  private final String databaseClaim;
  private final CredentialMap credentials;
  private final URI resource;
  private final String issuerName;

  /**
   * @throws SettingsException if the settings are incomplete
   */
  public OidcBearer(Settings settings, InstantSource clock) {
    Issuer issuer = new Issuer(settings, IdentitySettings.ISSUER);
    issuerName = issuer.name();
    resource = SecureUrls.of(settings, IdentitySettings.RESOURCE_URL);
    credentials = new CredentialMap(settings);
    actorClaim = settings.get(IdentitySettings.ACTOR_CLAIM);
    databaseClaim = settings.get(IdentitySettings.DATABASE_CLAIM);
    String audience = settings.get(IdentitySettings.AUDIENCE);
    List<String> algorithms = settings.get(IdentitySettings.ALGORITHMS);
    Duration skew = settings.get(IdentitySettings.CLOCK_SKEW);
    verifier = new TokenVerifier(issuer, audience, algorithms, skew, clock);
  }

  @Override
  public Caller authenticate(Optional<String> authorization, ClientAddress from) {
    Matcher bearer = BEARER.matcher(authorization.orElse(""));
    if (!bearer.matches()) {
      throw refusal(401, "invalid_token", "Send one access token, as Authorization: Bearer.");
    }
    try {
      return callerOf(verifier.verify(bearer.group(1)));
    } catch (TokenVerifier.Invalid e) {
      throw refusal(401, "invalid_token", requireNonNull(e.getMessage()));
    } catch (IOException e) {
      throw refusal(503, "temporarily_unavailable", requireNonNull(e.getMessage()));
    }
  }

  private Caller callerOf(JsonNode claims) throws TokenVerifier.Invalid {
    JsonNode actor = claims.path(actorClaim);
    JsonNode named = claims.path(databaseClaim);
    require(CredentialMap.isFilled(actor), "does not name its actor");
    require(claims.path("scope").isTextual(), "has no scope, as one string with spaces");
    require(CredentialMap.isListOfNames(named), "has no list of database names");
    CredentialMap.Entry entry = credentials.of(actor.asText()).orElse(null);
    if (entry == null) {
      throw insufficient("This server has no database user for the token's actor.");
    }
    Set<String> databases = new HashSet<>(Json.strings(named));
    databases.retainAll(entry.databases());
    if (databases.isEmpty()) {
      throw insufficient("The token covers none of the databases that its actor may use here.");
    }
    Set<String> scopes = Set.copyOf(List.of(claims.path("scope").asText().split(" ", -1)));
    return new Caller(actor.asText(), entry.login(), new Grant(scopes, databases));
  }

  private HttpRefusal insufficient(String description) {
    return refusal(401, "insufficient_authorization", description);
  }

  private HttpRefusal refusal(int status, String error, String description) {
    String challenge =
        "Bearer error=\"%s\", error_description=\"%s\", resource_metadata=\"%s\""
            .formatted(error, description, resource.resolve(metadataPath()).toASCIIString());
    return HttpRefusal.ofCredentials(status, error, description, challenge);
  }

  /** Without a token of the actor's, the map says which databases it has. */
  @Override
  public Optional<Caller> callerNamed(String actor) {
    Set<String> scopes = Set.of("mcp:read", "mcp:write");
    return credentials
        .of(actor)
        .map(entry -> new Caller(actor, entry.login(), new Grant(scopes, entry.databases())));
  }

  private String metadataPath() {
    return METADATA_PATH + resource.getRawPath().replaceFirst("/+$", "");
  }

  /** Where {@link #metadata()} is served. */
  public Set<String> metadataPaths() {
    return Set.copyOf(
        List.of(METADATA_PATH, metadataPath(), METADATA_PATH + resource.getRawPath()));
  }

  /** What tells a client where to get a token (RFC 9728). */
  public JsonNode metadata() {
    return Json.object(
        "resource", resource.toString(),
        "authorization_servers", List.of(issuerName),
        "bearer_methods_supported", List.of("header"),
        "scopes_supported", List.of("mcp:admin", "mcp:read", "mcp:write"));
  }
}
