package io.arangomcp.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Preview;
import io.arangomcp.common.Json;
import io.arangomcp.identity.Caller;
import java.util.Optional;
import java.util.function.Supplier;

/** A call that needs a person's confirmation, as an {@link Approver} sees it. */
public final class ApprovalRequest {
  private final Call call;
  private final Tool.Bound<?> bound;
  private final Concern concern;
  private final Supplier<Preview> preview;

  ApprovalRequest(Call call, Tool.Bound<?> bound, Concern concern, Supplier<Preview> preview) {
    this.call = call;
    this.bound = bound;
    this.concern = concern;
    this.preview = preview;
  }

  public Caller caller() {
    return call.caller();
  }

  public Client client() {
    return call.client();
  }

  public String tool() {
    return bound.tool().name();
  }

  /** Empty for a call that concerns the whole server. */
  public Optional<String> database() {
    return bound.tool().takes(SharedArgument.DATABASE_NAME)
        ? Optional.of(call.database().name())
        : Optional.empty();
  }

  /** Completes "it needs a person's confirmation, because ...". */
  public String reason() {
    return concern.reason();
  }

  /** The same for two calls only if their arguments are. */
  public String argumentsDigest() {
    return ConfirmationTokens.digest(bound.sent());
  }

  /** The arguments as the tool will use them, fit to show and to store: passwords are masked. */
  public ObjectNode shownArguments() {
    ObjectNode shown = Json.object();
    for (String name : (Iterable<String>) bound.sent()::fieldNames) {
      JsonNode value = bound.checked().get(name);
      if (value != null && !name.equals(SharedArgument.CONFIRMATION_TOKEN.wireName())) {
        shown.set(name, name.endsWith("password") ? Json.of("(hidden)") : value);
      }
    }
    return shown;
  }

  /**
   * Runs the preview when first asked.
   *
   * @throws io.arangomcp.common.Failure if the write itself would fail, so that nobody is asked to
   *     approve it
   */
  public Preview preview() {
    return preview.get();
  }
}
