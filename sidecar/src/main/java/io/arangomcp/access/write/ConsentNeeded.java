package io.arangomcp.access.write;

import static java.util.Objects.requireNonNull;

/**
 * A write would have lost data for good, and nobody had agreed to it. It was aborted. This is no
 * {@link Failure}, so that no tool or script takes it for one of its own.
 */
public final class ConsentNeeded extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ConsentNeeded(String whyIrreversible) {
    super(
        "it overwrites or removes data and cannot be undone, as " + whyIrreversible,
        null,
        false,
        false);
  }

  /** Completes "it needs a person's confirmation, because ...". */
  public String reason() {
    return requireNonNull(getMessage());
  }
}
