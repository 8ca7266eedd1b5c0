package io.arangomcp.common;

import java.util.concurrent.CompletableFuture;

/** Set once, when the client withdraws a request or goes away. */
public final class Cancellation {
  final CompletableFuture<Boolean> signal = new CompletableFuture<>();

  public void cancel() {
    signal.complete(true);
  }

  public boolean isCancelled() {
    return signal.isDone();
  }
}
