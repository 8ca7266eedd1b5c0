package io.arangomcp.identity;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.jwk.JWK;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import io.arangomcp.config.IdentitySettings;
import io.arangomcp.config.Settings;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The OpenID issuer, as a place to fetch keys from. One thread fetches at a time. */
final class Issuer {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final int LARGEST_DOCUMENT = 1 << 20;
  private static final Pattern MAX_AGE =
      Pattern.compile("(?i)(?:^|[,\\s])max-age=\"?([0-9]{1,18})");

  /** The keys that have an id, and how long they may be relied on. */
  record Published(List<JWK> keys, Duration lifetime) {}

  /** The message says what went wrong, and holds nothing that the issuer sent. */
  static final class Unusable extends Exception {
    private static final long serialVersionUID = 1L;

    Unusable(String message) {
      super(message);
    }
  }

  private final Lazy<HttpClient> http =
      new Lazy<>(
          () ->
              HttpClient.newBuilder()
                  .version(HttpClient.Version.HTTP_1_1)
                  .followRedirects(HttpClient.Redirect.NEVER)
                  .build());
  private final String name;
  private final boolean allowLocalHttp;
  private final Duration defaultLifetime;
  private @Nullable URI keysUrl;

  Issuer(Settings settings) {
    name = SecureUrls.of(settings, IdentitySettings.ISSUER).toString().replaceFirst("/+$", "");
    allowLocalHttp = settings.get(IdentitySettings.ALLOW_HTTP);
    defaultLifetime = settings.get(IdentitySettings.KEY_LIFETIME);
  }

  /** Its URL, with no slash at the end. */
  String name() {
    return name;
  }

  /** Issuers differ on the slash at the end, even from themselves. */
  boolean isNamed(@Nullable String text) {
    return name.equals(text) || (name + "/").equals(text);
  }

  Published fetchKeys() throws Unusable {
    URI url = keysUrl != null ? keysUrl : discover();
    // If this fails, the keys may have moved.
    keysUrl = null;
    HttpResponse<byte[]> response = get(url, "its key set");
    JsonNode listed = json(response, "its key set").path("keys");
    if (!listed.isArray()) {
      throw new Unusable("its key set has no list of keys");
    }
    List<JWK> keys = listed.valueStream().flatMap(key -> usable(key).stream()).toList();
    keysUrl = url;
    Matcher maxAge =
        MAX_AGE.matcher(String.join(",", response.headers().allValues("Cache-Control")));
    return new Published(
        keys,
        maxAge.find()
            ? Duration.ofSeconds(Math.clamp(Long.parseLong(maxAge.group(1)), 1, 3600))
            : defaultLifetime);
  }

  private URI discover() throws Unusable {
    String what = "its discovery document";
    JsonNode document =
        json(get(URI.create(name + "/.well-known/openid-configuration"), what), what);
    if (!isNamed(document.path("issuer").textValue())) {
      throw new Unusable(what + " names another issuer");
    }
    try {
      URI url = new URI(document.path("jwks_uri").asText());
      if (SecureUrls.isAcceptable(url, allowLocalHttp)) {
        return url;
      }
    } catch (URISyntaxException _) {
      // The same fault, to the operator.
    }
    throw new Unusable("its jwks_uri is not an https URL without a fragment");
  }

  /** One key of a kind that is unknown here must not spoil the others. */
  private static Optional<JWK> usable(JsonNode key) {
    if (!key.path("kid").isTextual()
        || !Set.of("RSA", "EC", "OKP").contains(key.path("kty").asText())) {
      return Optional.empty();
    }
    try {
      return Optional.of(JWK.parse(Json.text(key)));
    } catch (ParseException e) {
      return Optional.empty();
    }
  }

  private HttpResponse<byte[]> get(URI url, String what) throws Unusable {
    CompletableFuture<HttpResponse<byte[]>> pending =
        http.get()
            .sendAsync(
                HttpRequest.newBuilder(url).header("Accept", "application/json").build(),
                HttpResponse.BodyHandlers.limiting(
                    HttpResponse.BodyHandlers.ofByteArray(), LARGEST_DOCUMENT));
    try {
      HttpResponse<byte[]> response = Deadline.in(TIMEOUT).await(pending);
      if (response.statusCode() != 200) {
        throw new Unusable(what + " was answered with HTTP " + response.statusCode());
      }
      return response;
    } catch (ExecutionException e) {
      throw new Unusable(
          what
              + " could not be fetched ("
              + requireNonNullElse(e.getCause(), e).getClass().getSimpleName()
              + ")");
    } catch (Failure outOfTime) {
      pending.cancel(true);
      throw new Unusable(what + " did not come within " + TIMEOUT.toSeconds() + " seconds");
    }
  }

  private static JsonNode json(HttpResponse<byte[]> response, String what) throws Unusable {
    try {
      return Json.parseInput(response.body());
    } catch (JsonProcessingException e) {
      throw new Unusable(what + " is not JSON");
    }
  }
}
