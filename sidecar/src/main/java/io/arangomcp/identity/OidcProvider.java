package io.arangomcp.identity;

import static java.util.Objects.requireNonNull;

import io.helidon.security.AuthenticationResponse;
import io.helidon.security.Principal;
import io.helidon.security.ProviderRequest;
import io.helidon.security.Subject;
import io.helidon.security.spi.AuthenticationProvider;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a bearer token into a subject that carries its {@link Caller}; a failure carries its {@link
 * HttpRefusal}. Helidon's own OIDC provider has no algorithm list and does not follow key rotation.
 */
final class OidcProvider implements AuthenticationProvider {
  static final String HEADER = "Authorization";

  private static final Pattern BEARER = Pattern.compile("(?i:Bearer) +([\\w.-]+) *");

  private final TokenVerifier verifier;
  private final CredentialMap credentials;
  private final String metadataUrl;

  OidcProvider(TokenVerifier verifier, CredentialMap credentials, String metadataUrl) {
    this.verifier = verifier;
    this.credentials = credentials;
    this.metadataUrl = metadataUrl;
  }

  @Override
  public AuthenticationResponse authenticate(ProviderRequest request) {
    Matcher bearer =
        BEARER.matcher(String.join(", ", request.env().headers().getOrDefault(HEADER, List.of())));
    if (!bearer.matches()) {
      return refuse(401, "invalid_token", "Send one access token, as Authorization: Bearer.");
    }
    try {
      return admit(verifier.verify(bearer.group(1)));
    } catch (TokenVerifier.Invalid e) {
      return refuse(401, "invalid_token", requireNonNull(e.getMessage()));
    } catch (Issuer.Unusable e) {
      return refuse(
          503,
          "temporarily_unavailable",
          "The token cannot be checked while its issuer's keys cannot be fetched.");
    }
  }

  private AuthenticationResponse admit(TokenVerifier.Verified token) {
    CredentialMap.Entry entry = credentials.of(token.actor()).orElse(null);
    if (entry == null) {
      return refuse(
          401,
          "insufficient_authorization",
          "This server has no database user for the token's actor.");
    }
    Set<String> databases = new HashSet<>(token.grant().databases());
    databases.retainAll(entry.databases());
    if (databases.isEmpty()) {
      return refuse(
          401,
          "insufficient_authorization",
          "The token covers none of the databases that its actor may use here.");
    }
    Caller caller =
        new Caller(token.actor(), entry.login(), new Grant(token.grant().scopes(), databases));
    return AuthenticationResponse.success(
        Subject.builder()
            .principal(Principal.create(token.actor()))
            .addPrivateCredential(Caller.class, caller)
            .build());
  }

  private AuthenticationResponse refuse(int status, String error, String description) {
    String challenge =
        "Bearer error=\"%s\", error_description=\"%s\", resource_metadata=\"%s\""
            .formatted(error, description, metadataUrl);
    return AuthenticationResponse.failed(
        description, HttpRefusal.ofCredentials(status, error, description, challenge));
  }
}
