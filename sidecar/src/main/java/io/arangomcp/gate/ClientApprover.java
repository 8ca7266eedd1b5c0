package io.arangomcp.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Preview;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.state.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/**
 * Asks the person in their MCP client.
 *
 * <p>What was asked stays in the state store, and the client holds only its random id. So an answer
 * counts once, for the actor, tool, arguments and preview of its question, on any replica. Nothing
 * here can prove that a person gave it: this mode trusts the client program, though not its model.
 */
final class ClientApprover {
  private static final int MOST_OPEN_QUESTIONS = 100;
  private static final String APPROVE = "approve";

  private final StateStore store;
  private final InstantSource clock;
  private final Duration lifetime;

  ClientApprover(StateStore store, InstantSource clock, Duration lifetime) {
    this.store = store;
    this.clock = clock;
    this.lifetime = lifetime;
  }

  /**
   * @throws MustAsk if the person has not answered yet
   */
  Confirmed approve(ApprovalRequest request, Person person) {
    return person
        .answer()
        .map(answer -> spend(request, answer))
        .orElseThrow(() -> new MustAsk(person, question(request)));
  }

  private Person.Question question(ApprovalRequest request) {
    String actor = request.caller().actor();
    int open = store.count(StateStore.Kind.QUESTION, actor);
    if (open >= MOST_OPEN_QUESTIONS) {
      throw Failure.ofLimit(
          FailureCode.CONFIRMATION_REQUIRED,
          open + " of your calls await approval, which is the limit. Nothing was run.",
          "open_approvals",
          MOST_OPEN_QUESTIONS,
          open + 1L);
    }
    Instant askedAt = clock.instant();
    ObjectNode asked =
        Json.objectWithoutNulls(
            "tool",
            request.tool(),
            "arguments",
            request.argumentsDigest(),
            "askedAt",
            askedAt.toEpochMilli(),
            "binding",
            request.preview() instanceof Preview.Of preview ? preview.binding() : null);
    String id = Texts.randomId();
    store.put(
        StateStore.Kind.QUESTION, id, new StateStore.Entry(actor, asked, askedAt.plus(lifetime)));
    return new Person.Question(id, form(request), lifetime);
  }

  /** It has a field to tick, because a client may accept an empty form without showing it. */
  private static ObjectNode form(ApprovalRequest request) {
    return Json.object(
        "message",
        ApprovalText.of(request),
        "requestedSchema",
        Json.object(
            "type",
            "object",
            "properties",
            Json.object(APPROVE, Json.object("type", "boolean", "title", "Run this call")),
            "required",
            List.of(APPROVE)));
  }

  private Confirmed spend(ApprovalRequest request, Person.Answer answer) {
    JsonNode asked =
        store
            .get(StateStore.Kind.QUESTION, answer.questionId())
            .filter(entry -> entry.owner().equals(request.caller().actor()))
            .flatMap(_ -> store.take(StateStore.Kind.QUESTION, answer.questionId()))
            .filter(_ -> !answer.result().isMissingNode())
            .orElseThrow(
                () ->
                    refusal(
                        FailureCode.CONFIRMATION_EXPIRED,
                        "No answer came in time, or it has been used already.",
                        "Repeat the call to ask again."))
            .value();
    if (!asked.path("tool").asText().equals(request.tool())
        || !asked.path("arguments").asText().equals(request.argumentsDigest())) {
      throw refusal(
          FailureCode.CONFIRMATION_PARAMETERS_MISMATCH,
          "The person was asked about another call.",
          "Repeat this one to ask about it.");
    }
    if (!"accept".equals(answer.result().path("action").textValue())
        || !answer.result().path("content").path(APPROVE).booleanValue()) {
      throw refusal(
          FailureCode.CONFIRMATION_DECLINED,
          "The person did not approve this call.",
          "Do not try it another way; ask them what they want.");
    }
    return new Confirmed(
        Instant.ofEpochMilli(asked.path("askedAt").asLong()),
        Optional.ofNullable(asked.get("binding")));
  }

  private static Failure refusal(FailureCode code, String what, String next) {
    return new Failure(code, what + " Nothing was run. " + next);
  }
}
