package io.arangomcp.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.arangomcp.common.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** An OpenID issuer on loopback that does as a test says: rotates its keys, fails, or hangs. */
public final class TestIssuer implements AutoCloseable {
  public static final String AUDIENCE = "arangodb-mcp";
  public static final String RESOURCE = "https://mcp.example.com/mcp";
  public static final String EVERY_SCOPE = "mcp:read mcp:write mcp:admin";

  private static final RSAKey MATERIAL = generate();

  public final ObjectNode discovery;
  public volatile List<JsonNode> published;
  public volatile int status = 200;
  public volatile String cacheControl = "no-transform";

  /** Requests wait for this. */
  public volatile CompletableFuture<Boolean> answering = CompletableFuture.completedFuture(true);

  private final AtomicInteger requests = new AtomicInteger();
  private final HttpServer server;
  private final Sandbox sandbox;

  public TestIssuer(Sandbox sandbox) throws IOException {
    this.sandbox = sandbox;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    discovery = Json.object("issuer", url(), "jwks_uri", url() + "/keys");
    publish(key("first"));
    server.createContext(
        "/realm/.well-known/openid-configuration", exchange -> answer(exchange, discovery));
    server.createContext(
        "/realm/keys", exchange -> answer(exchange, Json.object("keys", published)));
    server.start();
    sandbox.closing(this);
  }

  private void answer(HttpExchange exchange, JsonNode body) throws IOException {
    requests.incrementAndGet();
    answering.join();
    try (exchange) {
      exchange.getResponseHeaders().add("Cache-Control", cacheControl);
      exchange.getResponseHeaders().add("Location", url() + "/keys");
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(Json.bytes(body));
    }
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/realm";
  }

  public int requests() {
    return requests.get();
  }

  public static RSAKey generate() {
    try {
      return new RSAKeyGenerator(2048).keyID("first").generate();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The same key under any id, since making one is slow. */
  public static RSAKey key(String id) {
    return new RSAKey.Builder(MATERIAL).keyID(id).build();
  }

  public void publish(JWK... keys) {
    published = Stream.of(keys).map(key -> Json.parse(key.toPublicJWK().toJSONString())).toList();
  }

  /** The settings of a sidecar that trusts this issuer and runs everyone as root, then more. */
  public String[] settings(String... more) {
    JsonNode credentials =
        Json.object(
            "*",
            Json.object(
                "username",
                "root",
                "password",
                sandbox.backend().rootPassword(),
                "databases",
                List.of(sandbox.name(), "_system")));
    return Stream.concat(
            Stream.of(
                "MCP_AUTH_TOKEN",
                null,
                "MCP_OIDC_ISSUER",
                url(),
                "MCP_OIDC_AUDIENCE",
                AUDIENCE,
                "MCP_RESOURCE_URL",
                RESOURCE,
                "MCP_OIDC_ALLOW_INSECURE_HTTP",
                "true",
                "MCP_ARANGO_CREDENTIALS_JSON",
                Json.text(credentials)),
            Stream.of(more))
        .toArray(String[]::new);
  }

  /** Claims that are good for two days, with every scope on the sandbox's database. */
  public ObjectNode claims(String actor) {
    return Json.object(
        "iss",
        url(),
        "aud",
        AUDIENCE,
        "sub",
        actor,
        "exp",
        sandbox.clock().instant().plus(Duration.ofDays(2)).getEpochSecond(),
        "scope",
        EVERY_SCOPE,
        "arangodb_databases",
        List.of(sandbox.name()));
  }

  /** An Authorization header. */
  public static String bearer(JsonNode claims) {
    return bearer(key("first"), claims);
  }

  public static String bearer(RSAKey key, JsonNode claims) {
    return bearer(
        new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(), key, claims);
  }

  public static String bearer(JWSHeader header, JWK key, JsonNode claims) {
    try {
      JWSObject token = new JWSObject(header, new Payload(Json.text(claims)));
      token.sign(new DefaultJWSSignerFactory().createJWSSigner(key, header.getAlgorithm()));
      return "Bearer " + token.serialize();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  public McpClient client(HttpSidecar sidecar, String actor) {
    return sidecar.client(actor, bearer(claims(actor)));
  }

  @Override
  public void close() {
    answering.complete(true);
    server.stop(0);
  }
}
