package io.arangomcp.arango;

import static java.util.Objects.requireNonNullElse;

import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Texts;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** One host gave no usable answer. Whether the request may have reached it decides what follows. */
final class HostFailure extends Exception {
  private static final long serialVersionUID = 1L;

  final Failure failure;
  final boolean mayHaveArrived;

  private HostFailure(Failure failure, boolean mayHaveArrived) {
    super(failure);
    this.failure = failure;
    this.mayHaveArrived = mayHaveArrived;
  }

  static HostFailure of(URI host, ExecutionException error) {
    List<Throwable> causes =
        Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause).toList();
    Throwable root = causes.getLast();
    String reason = requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    if (causes.stream().anyMatch(SSLHandshakeException.class::isInstance)) {
      String message =
          "TLS with ArangoDB at %s failed: %s. Check that it serves https under that name, and give its CA in ARANGO_SSL_CERT_PATH."
              .formatted(host, Texts.abbreviate(reason, 200));
      return new HostFailure(new Failure(FailureCode.DATABASE_TLS_FAILED, message, error), false);
    }
    boolean neverConnected =
        Stream.of(ConnectException.class, UnknownHostException.class, NoRouteToHostException.class)
            .anyMatch(kind -> causes.stream().anyMatch(kind::isInstance));
    String message =
        neverConnected
            ? "ArangoDB at %s is unreachable: %s. Check the URL and that the server is running."
            : "The connection to ArangoDB at %s broke: %s.";
    return new HostFailure(
        unreachable(String.format(message, host, reason), error), !neverConnected);
  }

  /** A proxy or a coordinator can answer so after the work was done, so this proves nothing. */
  static HostFailure unavailable(URI host, int status) {
    String message = "ArangoDB at %s is unavailable (HTTP %d).".formatted(host, status);
    return new HostFailure(unreachable(message, null), true);
  }

  static HostFailure silent(URI host) {
    return new HostFailure(unreachable("ArangoDB at " + host + " does not answer.", null), false);
  }

  HostFailure beforeSending() {
    return new HostFailure(failure, false);
  }

  private static Failure unreachable(String message, @Nullable Throwable cause) {
    return new Failure(FailureCode.DATABASE_UNREACHABLE, message, cause);
  }
}
