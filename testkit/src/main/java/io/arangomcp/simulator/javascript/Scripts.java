package io.arangomcp.simulator.javascript;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/**
 * Runs scripts in a pool of contexts, so that what one leaves in its globals another may find, as
 * in ArangoDB.
 *
 * <p>Nothing limits a script's time or memory. It stops when its job is cancelled or the server
 * restarts, and its context is then thrown away.
 */
public final class Scripts {
  private final Router router;
  private final JavaScriptOptions options;
  private final Deque<ScriptContext> idle = new ConcurrentLinkedDeque<>();
  private final Set<ScriptContext> open = ConcurrentHashMap.newKeySet();

  public Scripts(Router router, JavaScriptOptions options) {
    this.router = router;
    this.options = options;
  }

  public JavaScriptOptions options() {
    return options;
  }

  /** Serves {@code POST /_api/transaction}. */
  public Reply transaction(Request request) {
    JsonNode definition = request.json();
    if (!definition.isObject()) {
      throw ErrorCode.BAD_PARAMETER.withMessage("could not parse the transaction's definition");
    }
    Natives natives = new Natives(request, router, options, null);
    try {
      JsonNode result = run("transaction", definition, natives, request.cancelled());
      return Reply.result(200, result.isMissingNode() ? NullNode.getInstance() : result);
    } catch (SimulatedError e) {
      if (request.cancelled().isDone()) {
        throw ErrorCode.REQUEST_CANCELED.withMessage(
            "handler canceled" + (natives.hasCommitted() ? " - result already committed" : ""));
      }
      throw e;
    }
  }

  /**
   * Calls one of the entries in main.js for a Foxx service.
   *
   * @return what it returned; a missing node for {@code undefined}
   * @throws SimulatedError for what it threw, or error 21 if it was stopped
   */
  public JsonNode run(String entry, JsonNode input, Request request, ServiceFiles service) {
    return run(entry, input, new Natives(request, router, options, service), request.cancelled());
  }

  /** Stops every script and forgets every context, as a restart does. */
  public void clear() {
    idle.clear();
    List.copyOf(open).forEach(this::discard);
  }

  private JsonNode run(
      String entry, JsonNode input, Natives natives, CompletableFuture<Void> cancelled) {
    ScriptContext context = Optional.ofNullable(idle.poll()).orElseGet(ScriptContext::new);
    open.add(context);
    CompletableFuture<JsonNode> running = context.call(entry, input, natives);
    CompletableFuture.anyOf(running, cancelled).exceptionally(_ -> null).join();
    if (cancelled.isDone()) {
      discard(context);
    }
    if (!open.contains(context)) {
      // The script's transaction has ended, one way or the other, before anyone is told.
      running.exceptionally(_ -> Json.object()).join();
      throw ErrorCode.REQUEST_CANCELED.error();
    }
    if (running.isCompletedExceptionally()) {
      discard(context);
      throw new IllegalStateException("The JavaScript runtime failed", running.exceptionNow());
    }
    idle.push(context);
    return valueOf(running.join());
  }

  private void discard(ScriptContext context) {
    if (open.remove(context)) {
      context.stop();
    }
  }

  /** The HTTP status for an error number, which a script may have made up. */
  private static int statusOf(int errorNum) {
    return Stream.of(ErrorCode.values())
        .filter(code -> code.number() == errorNum)
        .map(ErrorCode::status)
        .findFirst()
        .orElse(500);
  }

  private static JsonNode valueOf(JsonNode outcome) {
    JsonNode error = outcome.path("error");
    if (error.isObject()) {
      int errorNum = error.path("errorNum").asInt();
      throw new SimulatedError(statusOf(errorNum), errorNum, error.path("errorMessage").asText());
    }
    return outcome.path("value");
  }
}
