package io.arangomcp.gate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.identity.Caller;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a tool is given to work with. It belongs to one call, on one thread. */
public final class Call {
  private final Caller caller;
  private final Client client;
  private final Deadline deadline;
  private final Tool<?> tool;
  private final Exposure exposure;
  private final Function<String, Database> opener;
  private final Supplier<Database> database;
  private final ObjectNode meta;
  private @Nullable Instant confirmedAt;
  private boolean previewForApproval;

  Call(
      Caller caller,
      Client client,
      Deadline deadline,
      Tool<?> tool,
      Exposure exposure,
      Function<String, Database> opener,
      Supplier<Database> database,
      ObjectNode meta) {
    this.caller = caller;
    this.client = client;
    this.deadline = deadline;
    this.tool = tool;
    this.exposure = exposure;
    this.opener = opener;
    this.database = database;
    this.meta = meta;
  }

  public Caller caller() {
    return caller;
  }

  public Client client() {
    return client;
  }

  public Deadline deadline() {
    return deadline;
  }

  /**
   * The database in {@code database_name}, else the transaction's, else the default; within the
   * call's transaction.
   */
  public Database database() {
    return database.get();
  }

  /** A database of the tool's choosing, outside any transaction. */
  public Database database(String name) {
    return opener.apply(name);
  }

  /** The most rows that the result may hold; fetch no more. */
  public int rowLimit() {
    return tool.policy().limits().items();
  }

  /** What this server offers, to be asked about {@link #caller()}. */
  public Exposure exposure() {
    return exposure;
  }

  /** Refuses a part of the call that does the work of a tool which a denylist names. */
  public void refuseIfDenied(String part, String twin) {
    if (exposure.find(twin).filter(exposure::isDenied).isPresent()) {
      throw Failure.ofTool(
          "%s does the work of %s, which is denied here. Nothing was run.".formatted(part, twin));
    }
  }

  /** Adds a field to the envelope's {@code meta}. */
  public void meta(String name, Object value) {
    meta.set(name, Json.of(value));
  }

  /**
   * Reports that the array at this dotted path of the result holds only {@link #rowLimit()} of its
   * rows.
   */
  public void truncated(String path, long actual) {
    Bounds.noteTruncation(meta, path, actual, rowLimit());
  }

  /** When a person confirmed this call. Only for a tool whose every call is confirmed. */
  public Instant confirmedAt() {
    return requireNonNull(confirmedAt);
  }

  /** Whether this run is the preview that a person will be asked to approve. */
  public boolean isPreviewForApproval() {
    return previewForApproval;
  }

  void previewed(boolean forApproval) {
    confirmedAt = Instant.EPOCH;
    previewForApproval = forApproval;
  }

  void confirmed(Instant at) {
    confirmedAt = at;
  }

  Call within(Database joined) {
    return new Call(caller, client, deadline, tool, exposure, opener, () -> joined, meta);
  }
}
