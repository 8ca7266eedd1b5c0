package io.arangomcp.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.identity.Caller;
import java.time.Duration;

/** One call, from its arrival to its end, for those who record it. */
public final class Attempt {
  private final Caller caller;
  private final ObjectNode meta;
  private final long startNanos = System.nanoTime();
  private Invocation invocation;
  private boolean ran;

  Attempt(Caller caller, Invocation invocation) {
    this.caller = caller;
    this.invocation = invocation;
    this.meta = Json.object("tool", invocation.tool().name());
  }

  public Caller caller() {
    return caller;
  }

  /** What was really asked for: for a tool that runs another, the other, once that is known. */
  public Invocation invocation() {
    return invocation;
  }

  public Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  /** Whether the call passed every step before its tool's action. */
  public boolean ran() {
    return ran;
  }

  ObjectNode meta() {
    return meta;
  }

  void becomes(Invocation delegate) {
    invocation = delegate;
    meta.put("tool", delegate.tool().name());
  }

  void starts() {
    ran = true;
  }
}
