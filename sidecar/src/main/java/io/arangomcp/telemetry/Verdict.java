package io.arangomcp.telemetry;

import io.arangomcp.common.Failure;
import java.util.stream.Stream;

/** The outcome that metrics, spans and audit events give a piece of work. */
public enum Verdict {
  SUCCESS("success"),
  /** A policy or a limit refused it. */
  DENIED("denied"),
  ERROR("error");

  private final String label;

  Verdict(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  public static Verdict of(Failure failure) {
    String code = failure.wireCode();
    return Stream.of("denied", "limit_exceeded", "insufficient_scope", "confirmation_")
            .anyMatch(code::contains)
        ? DENIED
        : ERROR;
  }
}
