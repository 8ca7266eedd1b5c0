package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.store.StreamTransactions;
import io.arangomcp.simulator.store.StreamTransactions.Status;
import io.arangomcp.simulator.store.TransactionOptions;
import java.util.List;

/** Stream transactions. */
public record TransactionApi(StreamTransactions transactions) {
  public void register(Router router) {
    router.add(
        "POST /_api/transaction/begin",
        request ->
            status(
                201,
                transactions.begin(
                    request.database(), request.caller(), TransactionOptions.of(request.json())),
                Status.RUNNING));
    router.add("GET /_api/transaction", this::list);
    router.add(
        "GET /_api/transaction/*",
        request ->
            status(
                200,
                request.segment(2),
                transactions.status(request.segment(2), request.database(), request.caller())));
    router.add("PUT /_api/transaction/*", request -> end(request, Status.COMMITTED));
    router.add(
        "DELETE /_api/transaction/write",
        _ -> Reply.error(SimulatedError.notImplemented("aborting all write transactions")));
    router.add("DELETE /_api/transaction/*", request -> end(request, Status.ABORTED));
  }

  private Reply list(Request request) {
    List<ObjectNode> running =
        transactions.running(request.database(), request.caller()).stream()
            .map(id -> Json.object().put("id", id).put("state", "running"))
            .toList();
    return Reply.json(200, Json.object().set("transactions", Json.array(running)));
  }

  private Reply end(Request request, Status outcome) {
    transactions.end(request.segment(2), request.database(), request.caller(), outcome);
    return status(200, request.segment(2), outcome);
  }

  private static Reply status(int code, String id, Status status) {
    return Reply.result(code, Json.object().put("id", id).put("status", status.text()));
  }
}
