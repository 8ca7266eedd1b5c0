package io.arangomcp.telemetry;

import org.jspecify.annotations.Nullable;

/**
 * One piece of work while it runs. It counts as a success unless it throws or is told otherwise.
 * Attributes must come from fixed sets, never from what callers or the database said.
 */
public final class Span {
  /** What the work is to this server. */
  public enum Kind {
    SERVER,
    INTERNAL,
    CLIENT
  }

  private final OtlpTracing.@Nullable Recording recording;
  private Verdict verdict = Verdict.SUCCESS;

  Span(OtlpTracing.@Nullable Recording recording) {
    this.recording = recording;
  }

  public Span attribute(String name, String value) {
    if (recording != null) {
      recording.span().setAttribute(name, value);
    }
    return this;
  }

  public void verdict(Verdict reached) {
    verdict = reached;
  }

  Verdict verdict() {
    return verdict;
  }

  /** Notes the status of an HTTP response, and the verdict that it implies. */
  public void httpStatus(int status) {
    verdict = status < 400 ? Verdict.SUCCESS : Verdict.ERROR;
    if (recording != null) {
      recording.span().setAttribute("http.response.status_code", status);
    }
  }

  /** The work that a span covers. */
  @FunctionalInterface
  public interface Work<T, X extends Exception> {
    T run(Span span) throws X;
  }

  <T, X extends Exception> T cover(Work<T, X> work) throws X {
    try {
      return recording == null
          ? work.run(this)
          : ScopedValue.where(RequestIds.CURRENT, recording.ids()).call(() -> work.run(this));
    } catch (Throwable thrown) {
      verdict = Verdict.ERROR;
      throw thrown;
    } finally {
      if (recording != null) {
        recording.end(verdict);
      }
    }
  }
}
