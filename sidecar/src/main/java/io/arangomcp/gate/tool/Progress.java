package io.arangomcp.gate.tool;

import java.util.OptionalLong;

/** Counts rows and tells the client: of the first, then a few times a second, then of the last. */
public final class Progress {
  private static final long PAUSE_NANOS = 250_000_000;

  private final Client client;
  private final OptionalLong total;
  private long done;
  private long told;
  private long toldAt = System.nanoTime() - PAUSE_NANOS;
  private String subject = "";

  public Progress(Client client, OptionalLong total) {
    this.client = client;
    this.total = total;
  }

  public void advance(long rows, String newSubject) {
    done += rows;
    subject = newSubject;
    if (System.nanoTime() - toldAt >= PAUSE_NANOS) {
      tell();
    }
  }

  /** MCP wants each figure to be greater than the last. */
  public void tell() {
    if (done > told) {
      told = done;
      toldAt = System.nanoTime();
      client.progress(done, total, subject);
    }
  }
}
