package io.arangomcp.identity;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.config.IdentitySettings;
import io.arangomcp.config.Login;
import io.arangomcp.config.Settings;
import io.arangomcp.telemetry.RequestIds;
import io.helidon.security.AuthenticationResponse;
import io.helidon.security.Security;
import io.helidon.security.SecurityEnvironment;
import io.helidon.security.spi.AuditProvider;
import java.net.URI;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An OAuth resource server. The issuer is first contacted when a token arrives. */
public final class OidcBearer implements Authenticator {
  private static final String METADATA_PATH = "/.well-known/oauth-protected-resource";

  private final Security security;
  private final CredentialMap credentials;
  private final URI resource;
  private final String issuerName;

  /**
   * @throws SettingsException if the settings are incomplete
   */
  public OidcBearer(Settings settings, InstantSource clock) {
    Issuer issuer = new Issuer(settings);
    issuerName = issuer.name();
    resource = SecureUrls.of(settings, IdentitySettings.RESOURCE_URL);
    credentials = new CredentialMap(settings);
    OidcProvider provider =
        new OidcProvider(
            new TokenVerifier(issuer, settings, clock),
            credentials,
            resource.resolve(metadataPath()).toASCIIString());
    security =
        Security.builder()
            .addAuthenticationProvider(provider)
            // Its events would print the subject, and the gate writes the audit trail.
            .addAuditProvider((AuditProvider) () -> _ -> {})
            .disableTracing()
            .build();
  }

  @Override
  public Caller authenticate(Optional<String> authorization) {
    AuthenticationResponse response =
        security
            .contextBuilder(RequestIds.current().map(RequestIds::requestId).orElse("-"))
            .env(
                SecurityEnvironment.builder()
                    .header(OidcProvider.HEADER, authorization.orElse(""))
                    .build())
            .build()
            .authenticate();
    if (response.throwable().orElse(null) instanceof HttpRefusal refusal) {
      throw refusal;
    }
    return response
        .user()
        .flatMap(subject -> subject.privateCredential(Caller.class))
        .orElseThrow();
  }

  /** The database user that this actor's calls run as. */
  public Optional<Login> loginOf(String actor) {
    return credentials.of(actor).map(CredentialMap.Entry::login);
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
