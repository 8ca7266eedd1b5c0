package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.aql.Aql;
import io.arangomcp.simulator.aql.QueryData;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.query.Cursors;
import io.arangomcp.simulator.query.Queries;
import io.arangomcp.simulator.query.RunningQuery;
import io.arangomcp.simulator.query.TransactionData;
import io.arangomcp.simulator.store.Database;
import io.arangomcp.simulator.store.StreamTransactions;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Running, parsing, explaining, listing and killing queries. */
public record QueryApi(Queries queries, Cursors cursors, StreamTransactions transactions) {
  public void register(Router router) {
    router.add("POST /_api/cursor", this::create);
    router.add(
        "PUT /_api/cursor",
        _ ->
            Reply.error(
                ErrorCode.HTTP_BAD_PARAMETER.withMessage(
                    "expecting POST /_api/cursor/<cursor-id>")));
    router.add(
        "POST|PUT /_api/cursor/*",
        request -> Reply.ok(cursors.next(request, request.segment(2), null)));
    router.add(
        "POST /_api/cursor/*/*",
        request -> Reply.ok(cursors.next(request, request.segment(2), request.segment(3))));
    router.add("DELETE /_api/cursor/*", this::delete);
    router.add(
        "POST /_api/query",
        request -> inspect(request, (body, data) -> Aql.parse(text(body), data)));
    router.add(
        "POST /_api/explain",
        request ->
            inspect(
                request,
                (body, data) ->
                    Aql.explain(text(body), body.path("bindVars"), body.path("options"), data)));
    router.add(
        "GET /_api/query/current",
        request ->
            Reply.json(
                200,
                Json.array(
                    queries.running(scope(request)).stream().map(queries::describe).toList())));
    router.add(
        "GET /_api/query/slow",
        request -> Reply.json(200, Json.array(queries.slow(scope(request)))));
    router.add(
        "GET /_api/query/properties", request -> Reply.ok(queries.tracking(request.database())));
    router.add(
        "PUT /_api/query/properties",
        request -> Reply.ok(queries.changeTracking(request.database(), request.json())));
    router.add("DELETE /_api/query/slow", this::clearSlow);
    router.add("DELETE /_api/query/*", this::kill);
  }

  private Reply create(Request request) {
    JsonNode body = request.json();
    if (text(body).isEmpty()) {
      throw ErrorCode.QUERY_EMPTY.error();
    }
    if (body.hasNonNull("bindVars") && !body.path("bindVars").isObject()) {
      throw ErrorCode.TYPE_ERROR.withMessage("expecting object for <bindVars>");
    }
    if (body.path("batchSize").asInt(1) < 1) {
      throw ErrorCode.TYPE_ERROR.withMessage("expecting non-zero value for <batchSize>");
    }
    return Reply.success(201, cursors.create(request, body, request.lease(transactions)));
  }

  private Reply delete(Request request) {
    cursors.delete(request, request.segment(2));
    return Reply.success(202, Json.object().put("id", request.segment(2)));
  }

  private Reply clearSlow(Request request) {
    queries.clearSlow(scope(request));
    return Reply.ok(Json.object());
  }

  private Reply kill(Request request) {
    RunningQuery query =
        queries.running(scope(request)).stream()
            .filter(each -> each.id().equals(request.segment(2)))
            .findFirst()
            .orElseThrow(ErrorCode.QUERY_NOT_FOUND::error);
    if (!request.caller().mayActFor(query.request().caller())
        && !request.caller().isAdministrator()) {
      throw ErrorCode.FORBIDDEN.error();
    }
    query.kill();
    cursors.expire();
    return Reply.ok(Json.object());
  }

  private static Reply inspect(
      Request request, BiFunction<JsonNode, QueryData, ObjectNode> inspection) {
    return Reply.ok(
        request
            .database()
            .transact(
                request.caller(),
                transaction ->
                    inspection.apply(request.json(), new TransactionData(transaction, () -> {}))));
  }

  private static String text(JsonNode body) {
    return body.path("query").isTextual() ? body.path("query").asText() : "";
  }

  /** Null for all databases, which only a superuser may ask for. */
  private static @Nullable Database scope(Request request) {
    if (!request.flag("all")) {
      return request.database();
    }
    if (!request.database().isSystem()) {
      throw ErrorCode.USE_SYSTEM_DATABASE.error();
    }
    if (!request.caller().superuser()) {
      throw ErrorCode.FORBIDDEN.error();
    }
    return null;
  }
}
