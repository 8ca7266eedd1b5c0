package io.arangomcp.telemetry;

import io.arangomcp.common.Failure;
import io.arangomcp.common.Texts;
import java.util.stream.Stream;

/** The outcome that metrics, spans and audit events give a piece of work. */
public enum Verdict {
  SUCCESS,
  /** A policy or a limit refused it. */
  DENIED,
  ERROR;

  public String label() {
    return Texts.lowerCase(this);
  }

  public static Verdict of(Failure failure) {
    String code = failure.wireCode();
    return Stream.of("denied", "limit_exceeded", "insufficient_scope", "confirmation_")
            .anyMatch(code::contains)
        ? DENIED
        : ERROR;
  }
}
