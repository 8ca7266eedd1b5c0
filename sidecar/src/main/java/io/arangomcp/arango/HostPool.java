package io.arangomcp.arango;

import static java.util.Objects.requireNonNullElse;

import com.arangodb.Protocol;
import com.arangodb.config.HostDescription;
import com.arangodb.http.HttpConnectionFactory;
import com.arangodb.http.HttpProtocolConfig;
import com.arangodb.internal.InternalRequest;
import com.arangodb.internal.InternalResponse;
import com.arangodb.internal.RequestType;
import com.arangodb.internal.config.ArangoConfig;
import com.arangodb.internal.net.Connection;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.config.Login;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/**
 * One login's connections to one host.
 *
 * <p>This is the only class that knows ArangoDB's driver. It sends each request exactly once, and
 * gives back any answer whole. The driver's {@code ArangoDB.execute} can do neither: it sends any
 * request again after a 503, which a coordinator can answer after the work was done, no option
 * turns that off, and it reduces an error's body to a few fields. So this goes one layer down, to
 * the connections of the driver's protocol interface. Their types are in {@code
 * com.arangodb.internal}, but the driver marks them {@code UsedInApi}, as part of its public API
 * until its next major version.
 *
 * <p>Connections speak HTTP/1.1, which every proxy passes, and each carries one request at a time,
 * so the request that stops a query never queues behind that query.
 */
final class HostPool implements AutoCloseable {
  /** How long a silent connection is kept after its call has ended, for a late reply. */
  private static final Duration ABANDON_AFTER = Duration.ofSeconds(150);

  /** A burst must not leave its connections open for good. */
  private static final int MOST_IDLE = 64;

  final URI url;
  private final Supplier<Connection> factory;
  private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  HostPool(URI url, Login login, Vertx vertx, Supplier<SSLContext> tls, boolean verifyHost) {
    this.url = url;
    ArangoConfig config = new ArangoConfig();
    config.setProtocol(Protocol.HTTP_JSON);
    if (url.getScheme().equals("https")) {
      config.setUseSsl(true);
      config.setSslContext(tls.get());
      config.setVerifyHost(verifyHost);
    }
    String[] nameAndPort = url.getAuthority().split(":(?=[0-9]+$)", 2);
    HostDescription host = new HostDescription(nameAndPort[0], Integer.parseInt(nameAndPort[1]));
    if (login instanceof Login.Password(String username, String password)) {
      config.setUser(username);
      config.setPassword(password);
    }
    HttpConnectionFactory http =
        new HttpConnectionFactory(HttpProtocolConfig.builder().vertx(vertx).build());
    // A connection needs the driver's pool only for release(), which is never called.
    factory = () -> withToken(http.create(config, host, null), login);
  }

  private static Connection withToken(Connection connection, Login login) {
    if (login instanceof Login.Token(String token)) {
      connection.setJwt(token);
    }
    return connection;
  }

  Sent send(String database, Request request) {
    InternalRequest outgoing =
        new InternalRequest(database, RequestType.valueOf(request.method), request.path)
            .putQueryParams(request.parameters)
            .putHeaderParams(request.headers)
            .setBody(request.body);
    Connection reused = idle.pollFirst();
    Connection connection = reused != null ? reused : factory.get();
    CompletableFuture<Reply> pending =
        connection.executeAsync(outgoing).thenApply(response -> toReply(database, response));
    return new Sent(
        pending, pending.whenComplete((_, error) -> release(connection, error == null)));
  }

  private void release(Connection connection, boolean sound) {
    if (sound && !closed && idle.size() < MOST_IDLE) {
      idle.offerFirst(connection);
    } else {
      discard(connection);
    }
  }

  /** A request on its way. Its reply comes once its connection is free for the next one. */
  record Sent(CompletableFuture<Reply> onWire, CompletableFuture<Reply> reply) {

    /** Only a request that nobody waits for needs a timer, and a timer costs two wake-ups. */
    Reply await(Deadline deadline) throws ExecutionException {
      try {
        return deadline.await(reply);
      } catch (Failure outOfTime) {
        var _ = onWire.orTimeout(ABANDON_AFTER.toSeconds(), TimeUnit.SECONDS);
        throw outOfTime;
      }
    }
  }

  private static Reply toReply(String database, InternalResponse response) {
    byte[] body = requireNonNullElse(response.getBody(), new byte[0]);
    return new Reply(database, response.getResponseCode(), response.getMeta(), body);
  }

  private static void discard(Connection connection) {
    try {
      connection.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    closed = true;
    for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
      discard(connection);
    }
  }
}
