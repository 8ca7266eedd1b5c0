package io.arangomcp.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.write.Consent;
import io.arangomcp.access.write.Preview;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.approval.Approval;
import io.arangomcp.gate.approval.ApprovalRequest;
import io.arangomcp.gate.approval.Approvals;
import io.arangomcp.gate.approval.Approver;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;

/**
 * Refuses a call with the address of its request, and lets the same call pass once approved.
 *
 * @param place first asked for when a call needs approval
 */
public record ConsoleApprover(Approvals approvals, Supplier<Place> place) implements Approver {
  /** Where a console is, and how its people come to look at it. */
  public interface Place {
    URI address();

    /** Draws attention to a new request's page, and tells the caller how to get it answered. */
    default String announce(String path) {
      return "An operator other than you must approve it";
    }
  }

  private static final int LONGEST_ARGUMENT = 20_000;
  private static final int ID_LENGTH = 32;

  @Override
  public Consent approve(ApprovalRequest call) {
    Approval request = approvals.find(idOf(call)).orElse(null);
    if (request != null) {
      Approval.Decision decision =
          request.decision().orElseThrow(() -> waiting(request, "It still awaits approval"));
      if (!decision.approved()) {
        throw denied(decision);
      }
      if (approvals.remove(request)) {
        return request.consent();
      }
    }
    Approval filed = approvals.file(idOf(call), call, () -> details(call));
    throw waiting(filed, place.get().announce(Routes.request(filed.id())));
  }

  /** The same for every call with one actor, tool, database and arguments. */
  private static String idOf(ApprovalRequest call) {
    String database = call.database().orElse("");
    var parts = List.of(call.caller().actor(), call.tool(), database, call.argumentsDigest());
    return Texts.sha256(Json.text(Json.array(parts)).getBytes(UTF_8)).substring(0, ID_LENGTH);
  }

  /** What the operator is shown. */
  private static ObjectNode details(ApprovalRequest call) {
    ObjectNode arguments = Json.object();
    call.shownArguments().forEachEntry((name, value) -> arguments.set(name, shown(value)));
    ObjectNode details =
        Json.objectWithoutNulls(
            "server", call.server(),
            "database", call.database().orElse(null),
            "reason", call.reason(),
            "arguments", arguments);
    return switch (call.preview()) {
      case Preview.None none -> details.put("noPreview", none.reason());
      case Preview.Of preview -> {
        ObjectNode shown = preview.shown().deepCopy();
        if (shown.get("would_fail") instanceof ObjectNode everyItem) {
          everyItem.retain("message");
        }
        yield details.set("preview", shown);
      }
    };
  }

  private static ObjectNode shown(JsonNode argument) {
    String text = argument.isTextual() ? argument.asText() : Differences.written(argument);
    return Json.object(
        "text", Texts.abbreviate(text, LONGEST_ARGUMENT),
        "omitted", Math.max(0, text.length() - LONGEST_ARGUMENT));
  }

  private Failure waiting(Approval request, String how) {
    String url = place.get().address().resolve(Routes.request(request.id())).toString();
    return new Failure(
            FailureCode.CONFIRMATION_REQUIRED,
            "This call needs a person's confirmation, because %s. Nothing was run. %s at %s . Give your user that address, and repeat the call unchanged when they say that it is approved."
                .formatted(request.details().path("reason").asText(), how, url))
        .with("approval_url", url)
        .with("expires_at", request.expiresAt().toString());
  }

  private static Failure denied(Approval.Decision decision) {
    String note = decision.note().isEmpty() ? "" : " Their note: " + Json.of(decision.note()) + ".";
    String advice = " Nothing was run. Do not try it another way; ask your user what they want.";
    return new Failure(
        FailureCode.CONFIRMATION_DECLINED, "This call was denied in the console." + note + advice);
  }
}
