package io.arangomcp.arango;

import static java.util.Objects.requireNonNull;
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

  private final FailureCode code;
  private final boolean mayHaveArrived;

  private HostFailure(
      FailureCode code, String message, boolean mayHaveArrived, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
    this.mayHaveArrived = mayHaveArrived;
  }

  static HostFailure of(URI host, ExecutionException error) {
    List<Throwable> causes =
        Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause).toList();
    Throwable root = causes.getLast();
    String reason = requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    if (causes.stream().anyMatch(SSLHandshakeException.class::isInstance)) {
      return new HostFailure(
          FailureCode.DATABASE_TLS_FAILED,
          "TLS with ArangoDB at %s failed: %s. Check that it serves https under that name, and give its CA in ARANGO_SSL_CERT_PATH."
              .formatted(host, Texts.abbreviate(reason, 200)),
          false,
          error);
    }
    boolean neverConnected =
        Stream.of(ConnectException.class, UnknownHostException.class, NoRouteToHostException.class)
            .anyMatch(kind -> causes.stream().anyMatch(kind::isInstance));
    String message =
        neverConnected
            ? "ArangoDB at %s is unreachable: %s. Check the URL and that the server is running."
            : "The connection to ArangoDB at %s broke: %s.";
    String text = String.format(message, host, reason);
    return new HostFailure(FailureCode.DATABASE_UNREACHABLE, text, !neverConnected, error);
  }

  /** A proxy or a coordinator can answer so after the work was done, so this proves nothing. */
  static HostFailure unavailable(URI host, int status) {
    String message = "ArangoDB at %s is unavailable (HTTP %d).".formatted(host, status);
    return new HostFailure(FailureCode.DATABASE_UNREACHABLE, message, true, null);
  }

  static HostFailure silent(URI host) {
    return new HostFailure(
        FailureCode.DATABASE_UNREACHABLE, "ArangoDB at " + host + " does not answer.", false, null);
  }

  HostFailure beforeSending() {
    return new HostFailure(code, requireNonNull(getMessage()), false, getCause());
  }

  boolean mayHaveArrived() {
    return mayHaveArrived;
  }

  Failure toFailure() {
    return new Failure(code, requireNonNull(getMessage()), getCause());
  }
}
