package io.arangomcp.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import org.jspecify.annotations.Nullable;

/**
 * The terms on which one call writes, and the tally of what it has committed. The gate sets them
 * and every {@link WriteScope} of the call keeps to them, so no tool has code for them.
 */
public final class WriteTerms {
  public static final long NO_CAP = Long.MAX_VALUE;

  /** What the copies of one call's terms share. */
  static final class Tally {
    final Changes committed = new Changes();
    @Nullable String database;
    @Nullable String undoes;
    private int steps;
  }

  private final long cap;
  private final @Nullable JsonNode binding;
  private final @Nullable Rehearsal rehearsal;
  private final @Nullable Changes scope;
  private final Tally tally;

  private WriteTerms(
      long cap,
      @Nullable JsonNode binding,
      @Nullable Rehearsal rehearsal,
      @Nullable Changes scope,
      Tally tally) {
    this.cap = cap;
    this.binding = binding;
    this.rehearsal = rehearsal;
    this.scope = scope;
    this.tally = tally;
  }

  /** At most this many documents may change, a transaction's earlier ones included. */
  public static WriteTerms capped(long cap) {
    return new WriteTerms(cap, null, null, null, new Tally());
  }

  /** These terms, and each write is aborted unless it is the one in a {@link Preview}'s binding. */
  public WriteTerms matching(JsonNode previewBinding) {
    return new WriteTerms(cap, previewBinding, rehearsal, scope, tally);
  }

  public WriteTerms rehearsing(Rehearsal notes) {
    return new WriteTerms(cap, binding, notes, null, tally);
  }

  WriteTerms atMost(long lowerCap) {
    return new WriteTerms(Math.min(cap, lowerCap), binding, rehearsal, scope, tally);
  }

  WriteTerms uncapped() {
    return new WriteTerms(NO_CAP, binding, rehearsal, scope, tally);
  }

  /** For the database that a scope hands out, so that a scope opened on it adds to the same. */
  WriteTerms within(@Nullable Changes open) {
    return new WriteTerms(cap, binding, rehearsal, open, tally);
  }

  @Nullable Changes scope() {
    return scope;
  }

  @Nullable Rehearsal rehearsal() {
    return rehearsal;
  }

  long cap() {
    return cap;
  }

  Tally tally() {
    return tally;
  }

  /** Whether writes must be counted while they can still be aborted. */
  boolean areStrict() {
    return cap != NO_CAP || binding != null || rehearsal != null;
  }

  /** Refuses if so many more documents would be too many. */
  void requireWithinCap(long pending) {
    long total = pending + (rehearsal == null ? tally.committed.total() : rehearsal.total());
    if (total > cap) {
      throw Failure.ofLimit(
          FailureCode.MAX_CHANGES_EXCEEDED,
          "This would change %d documents or more, and at most %d may be changed. Narrow the write; dry_run shows what it matches."
              .formatted(total, cap),
          "changes",
          cap,
          total);
    }
  }

  /** Refuses writes that are not the next that the approved preview had. */
  void requireApproved(Changes pending) {
    if (binding != null) {
      requireStep(binding, pending.fingerprint());
    }
  }

  void requireApproved(ObjectNode loss, Changes pending) {
    if (binding != null) {
      requireStep(binding, fingerprint(loss, pending));
    }
  }

  private void requireStep(JsonNode approved, String fingerprint) {
    JsonNode step = approved.path("steps").path(tally.steps);
    // A preview that stopped at a drop or truncate says nothing of what comes after.
    if (step.isMissingNode()
        ? !approved.path("stopped").asBoolean()
        : !step.asText().equals(fingerprint)) {
      throw new Failure(
          FailureCode.CONFIRMATION_STALE,
          "The data has changed since the preview that was approved. Repeat the call for a new approval.");
    }
    tally.steps++;
  }

  static String fingerprint(ObjectNode loss, Changes pending) {
    return Texts.sha256((Json.text(loss) + pending.fingerprint()).getBytes(UTF_8));
  }

  void committed(String database, Changes changes) {
    if (changes.total() == 0 && changes.irreversible().isEmpty()) {
      return;
    }
    if (tally.database != null && !tally.database.equals(database)) {
      tally.committed.cannotBeUndone("it wrote to more than one database");
    }
    tally.database = database;
    tally.committed.addAll(changes);
  }
}
