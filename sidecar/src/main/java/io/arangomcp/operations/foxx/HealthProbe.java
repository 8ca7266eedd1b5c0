package io.arangomcp.operations.foxx;

import io.arangomcp.access.Database;
import io.arangomcp.arango.Reply;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A GET that shows a service to be working. ArangoDB reports success for an upgrade that does not
 * load, and then answers 503 on all its routes.
 *
 * @param path below the mount
 * @param judge gives the fault in an answer, if it has one
 */
public record HealthProbe(String path, Function<Reply, Optional<String>> judge) {
  private static final Duration TIME = Duration.ofSeconds(30);

  /** Runs no route: a service that has loaded says that it has no such path. */
  public static HealthProbe loads() {
    String meaning = ", so it does not load; ArangoDB's log has the cause";
    return new HealthProbe(
        "/arangodb-mcp-probe",
        reply -> unless(reply.status() < 500, "it answers HTTP " + reply.status() + meaning));
  }

  public static HealthProbe succeeds(String path) {
    return new HealthProbe(path, reply -> statusFault(path, reply.status()));
  }

  /** Our own service must say that it is this very bundle. */
  public static HealthProbe isBundle(String digest) {
    return new HealthProbe(
        "/status",
        reply -> statusFault("/status", reply.status()).or(() -> bundleFault(reply, digest)));
  }

  private static Optional<String> statusFault(String path, int status) {
    return unless(status / 100 == 2, "GET " + path + " answers HTTP " + status);
  }

  private static Optional<String> bundleFault(Reply reply, String digest) {
    String bundle = reply.json().path("bundle").asText();
    return unless(bundle.equals(digest), "it answers as bundle " + Json.quote(bundle));
  }

  private static Optional<String> unless(boolean healthy, String fault) {
    return healthy ? Optional.empty() : Optional.of(fault);
  }

  /** What is wrong with the service, if anything. */
  public Optional<String> fault(Database database, String mount) {
    String[] segments =
        Stream.of((mount + "/" + path).split("/", -1))
            .filter(segment -> !segment.isEmpty())
            .toArray(String[]::new);
    try {
      return judge.apply(database.limitedTo(TIME).server().fetch(Request.get(segments)));
    } catch (Failure e) {
      if (e.code() != FailureCode.DATABASE_LOGIN_FAILED) {
        return Optional.of("it gives no answer (" + e.getMessage() + ")");
      }
      // Only a service that has loaded can ask for a login of its own.
      return path.equals(loads().path) ? Optional.empty() : statusFault(path, 401);
    }
  }
}
