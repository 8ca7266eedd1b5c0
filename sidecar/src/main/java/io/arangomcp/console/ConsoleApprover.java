package io.arangomcp.console;

import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.ApprovalRequest;
import io.arangomcp.gate.Approver;
import io.arangomcp.gate.Confirmed;
import java.net.URI;
import java.util.Optional;
import java.util.function.Supplier;

/** Refuses a call with the address of its request, and lets the same call pass once approved. */
public final class ConsoleApprover implements Approver {
  /** Where a console is, and how its people come to look at it. */
  public interface Place {
    URI address();

    /** Draws attention to a new request's page, and tells the caller how to get it answered. */
    default String announce(String path) {
      return "An operator other than you must approve it";
    }
  }

  private final Approvals approvals;
  private final Supplier<Place> place;

  /**
   * @param place first asked for when a call needs approval
   */
  public ConsoleApprover(Approvals approvals, Supplier<Place> place) {
    this.approvals = approvals;
    this.place = place;
  }

  @Override
  public Confirmed approve(ApprovalRequest call) {
    Approval request = approvals.find(Approvals.idOf(call)).orElse(null);
    if (request != null) {
      Approval.Decision decision =
          request.decision().orElseThrow(() -> waiting(request, "It still awaits approval"));
      if (!decision.approved()) {
        throw denied(decision);
      }
      if (approvals.remove(request)) {
        return new Confirmed(
            request.askedAt(), Optional.ofNullable(request.content().get("binding")));
      }
    }
    Approval filed = approvals.file(call);
    throw waiting(filed, place.get().announce(filed.path()));
  }

  private Failure waiting(Approval request, String how) {
    String url = place.get().address().resolve(request.path()).toString();
    return new Failure(
            FailureCode.CONFIRMATION_REQUIRED,
            "This call needs a person's confirmation, because %s. Nothing was run. %s at %s . Give your user that address, and repeat the call unchanged when they say that it is approved."
                .formatted(request.content().path("reason").asText(), how, url))
        .with("approval_url", url)
        .with("expires_at", request.expiresAt().toString());
  }

  private static Failure denied(Approval.Decision decision) {
    String note = decision.note().isEmpty() ? "" : " Their note: " + Json.of(decision.note()) + ".";
    return new Failure(
        FailureCode.CONFIRMATION_DECLINED,
        "This call was denied in the console."
            + note
            + " Nothing was run. Do not try it another way; ask your user what they want.");
  }
}
