package io.arangomcp.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Preview;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.ApprovalRequest;
import io.arangomcp.state.StateStore;
import io.arangomcp.state.StateStore.Entry;
import io.arangomcp.state.StateStore.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The requests that operators are asked about, and their answers.
 *
 * <p>A request is never altered, and its decision is a second record that names its nonce. So an
 * operator answers exactly what was shown, the first of two answers stands, and an approval is
 * spent by taking the request, which one caller wins on any number of replicas.
 *
 * <p>A request waits for one lifetime, and its answer stands for another.
 */
public final class Approvals {
  static final int MOST_PER_ACTOR = 20;
  private static final int LONGEST_ARGUMENT = 20_000;
  private static final int ID_LENGTH = 32;

  private final StateStore store;
  private final InstantSource clock;
  private final Duration lifetime;

  public Approvals(StateStore store, InstantSource clock, Duration lifetime) {
    this.store = store;
    this.clock = clock;
    this.lifetime = lifetime;
  }

  static String idOf(ApprovalRequest call) {
    JsonNode parts =
        Json.array(
            List.of(
                call.caller().actor(),
                call.tool(),
                call.database().orElse(""),
                call.argumentsDigest()));
    return Texts.sha256(Json.text(parts).getBytes(UTF_8)).substring(0, ID_LENGTH);
  }

  Optional<Approval> find(String id) {
    return stored(id).filter(this::isLive);
  }

  private Optional<Approval> stored(String id) {
    return store
        .get(Kind.APPROVAL_REQUEST, id)
        .map(request -> read(id, request, store.get(Kind.APPROVAL_DECISION, nonceOf(request))));
  }

  /** Oldest first, so that a new request never moves the one that is being read. */
  List<Approval> all() {
    return live(store.list(Kind.APPROVAL_REQUEST), store.list(Kind.APPROVAL_DECISION));
  }

  private List<Approval> live(Map<String, Entry> requests, Map<String, Entry> decisions) {
    return requests.entrySet().stream()
        .map(
            each ->
                read(
                    each.getKey(),
                    each.getValue(),
                    Optional.ofNullable(decisions.get(nonceOf(each.getValue())))))
        .filter(this::isLive)
        .sorted(Comparator.comparing(Approval::askedAt))
        .toList();
  }

  /** Previews the call and files it. Of two equal calls at once, both get the first's request. */
  Approval file(ApprovalRequest call) {
    String actor = call.caller().actor();
    int open =
        live(store.list(Kind.APPROVAL_REQUEST, actor), store.list(Kind.APPROVAL_DECISION, actor))
            .size();
    if (open >= MOST_PER_ACTOR) {
      throw Failure.ofLimit(
          FailureCode.CONFIRMATION_REQUIRED,
          "You have %d requests in the console, which is the limit. Nothing was run. Repeat those that were approved, or wait until some expire."
              .formatted(open),
          "open_approvals",
          MOST_PER_ACTOR,
          open + 1L);
    }
    // Taken before the preview: a write after this moment must void the approval of a commit.
    Instant now = clock.instant();
    Entry request = new Entry(actor, content(call, now), now.plus(lifetime.multipliedBy(2)));
    String id = idOf(call);
    stored(id).filter(earlier -> !isLive(earlier)).ifPresent(this::remove);
    store.create(Kind.APPROVAL_REQUEST, id, request);
    return read(id, request, Optional.empty());
  }

  private static ObjectNode content(ApprovalRequest call, Instant now) {
    ObjectNode arguments = Json.object();
    call.shownArguments().forEachEntry((name, value) -> arguments.set(name, shown(value)));
    ObjectNode content =
        Json.objectWithoutNulls(
            "nonce", Texts.randomId(),
            "askedAt", now.toEpochMilli(),
            "tool", call.tool(),
            "database", call.database().orElse(null),
            "reason", call.reason(),
            "arguments", arguments);
    return switch (call.preview()) {
      case Preview.None none -> content.put("noPreview", none.reason());
      case Preview.Of preview -> {
        ObjectNode shown = preview.shown().deepCopy();
        if (shown.get("would_fail") instanceof ObjectNode everyItem) {
          everyItem.retain("message");
        }
        yield content.setAll(Json.object("preview", shown, "binding", preview.binding()));
      }
    };
  }

  private static ObjectNode shown(JsonNode argument) {
    String text = argument.isTextual() ? argument.asText() : Differences.written(argument);
    return Json.object(
        "text", Texts.abbreviate(text, LONGEST_ARGUMENT),
        "omitted", Math.max(0, text.length() - LONGEST_ARGUMENT));
  }

  /** False if it has been answered already. */
  boolean decide(Approval request, boolean approved, String operator, String note) {
    Instant now = clock.instant();
    ObjectNode decision =
        Json.object(
            "approved", approved, "operator", operator, "note", note, "at", now.toEpochMilli());
    return store.create(
        Kind.APPROVAL_DECISION,
        request.nonce(),
        new Entry(request.actor(), decision, now.plus(lifetime.multipliedBy(2))));
  }

  /** Ends this very request. Of concurrent callers, exactly one gets true. */
  boolean remove(Approval request) {
    Optional<Entry> taken = store.take(Kind.APPROVAL_REQUEST, request.id());
    if (taken.isPresent() && !nonceOf(taken.get()).equals(request.nonce())) {
      store.create(Kind.APPROVAL_REQUEST, request.id(), taken.get());
      return false;
    }
    return taken.isPresent();
  }

  private boolean isLive(Approval request) {
    return request.expiresAt().isAfter(clock.instant());
  }

  private static String nonceOf(Entry request) {
    return request.value().path("nonce").asText();
  }

  private Approval read(String id, Entry request, Optional<Entry> answer) {
    Instant askedAt = Instant.ofEpochMilli(request.value().path("askedAt").asLong());
    Optional<Approval.Decision> decision =
        answer
            .map(Entry::value)
            .map(
                value ->
                    new Approval.Decision(
                        value.path("approved").asBoolean(),
                        value.path("operator").asText(),
                        value.path("note").asText(),
                        Instant.ofEpochMilli(value.path("at").asLong())));
    Instant expiresAt = decision.map(Approval.Decision::at).orElse(askedAt).plus(lifetime);
    return new Approval(
        id, nonceOf(request), request.owner(), askedAt, expiresAt, request.value(), decision);
  }
}
