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
    return new HealthProbe(
        "/arangodb-mcp-probe",
        reply ->
            reply.status() < 500
                ? Optional.empty()
                : Optional.of(
                    "it answers HTTP "
                        + reply.status()
                        + ", so it does not load; ArangoDB's log has the cause"));
  }

  public static HealthProbe succeeds(String path) {
    return new HealthProbe(
        path,
        reply ->
            reply.status() / 100 == 2
                ? Optional.empty()
                : Optional.of("GET " + path + " answers HTTP " + reply.status()));
  }

  /** Our own service must say that it is this very bundle. */
  public static HealthProbe isBundle(String digest) {
    return new HealthProbe(
        "/status",
        reply ->
            succeeds("/status")
                .judge()
                .apply(reply)
                .or(
                    () ->
                        reply.json().path("bundle").asText().equals(digest)
                            ? Optional.empty()
                            : Optional.of(
                                "it answers as bundle "
                                    + Json.quote(reply.json().path("bundle").asText()))));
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
      return path.equals(loads().path)
          ? Optional.empty()
          : Optional.of("GET " + path + " answers HTTP 401");
    }
  }
}
