package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.store.Documents;
import io.arangomcp.simulator.store.WriteOptions;
import java.util.List;
import java.util.Locale;
import java.util.stream.StreamSupport;

/**
 * User-defined AQL functions, which are stored and never run, and tasks, of which there are none.
 */
public final class UserFunctionApi {
  private static final String COLLECTION = "_aqlfunctions";

  private UserFunctionApi() {}

  public static void register(Router router) {
    router.add("GET /_api/aqlfunction", request -> list(request, request.parameter("namespace")));
    router.add("GET /_api/aqlfunction/*", request -> list(request, request.segment(2)));
    router.add("POST /_api/aqlfunction", UserFunctionApi::store);
    router.add("DELETE /_api/aqlfunction/*", UserFunctionApi::remove);
    router.add("GET /_api/tasks", _ -> Reply.json(200, Json.array(List.of())));
    router.add("GET|DELETE /_api/tasks/*", _ -> Reply.error(ErrorCode.TASK_NOT_FOUND.error()));
  }

  private static Reply list(Request request, String namespace) {
    List<JsonNode> functions =
        request
            .database()
            .transact(
                request.caller(), transaction -> within(transaction.read(COLLECTION), namespace));
    return Reply.result(
        200,
        Json.array(
            functions.stream()
                .map(
                    function ->
                        Json.copyPresent(function, Json.object(), "name code isDeterministic"))
                .toList()));
  }

  private static Reply store(Request request) {
    JsonNode body = request.json();
    String name = body.path("name").asText();
    if (!name.matches("[A-Za-z0-9]\\w*(::\\w+)+")) {
      throw new SimulatedError(400, 1580, "invalid user function name");
    }
    if (!body.path("code").isTextual()) {
      throw new SimulatedError(400, 1581, "invalid user function code");
    }
    ObjectNode function =
        Json.copyPresent(
            body,
            Json.object().put("_key", key(name)).put("isDeterministic", false),
            "name code isDeterministic");
    boolean created =
        request
                .database()
                .transact(
                    request.caller(),
                    transaction ->
                        transaction
                            .write(COLLECTION)
                            .insert(function, new WriteOptions(true, true, "replace", null)))
                .before()
            == null;
    return Reply.success(created ? 201 : 200, Json.object().put("isNewlyCreated", created));
  }

  private static Reply remove(Request request) {
    String name = request.segment(2);
    return request
        .database()
        .transact(
            request.caller(),
            transaction -> {
              Documents functions = transaction.write(COLLECTION);
              List<? extends JsonNode> doomed =
                  request.flag("group")
                      ? within(functions, name)
                      : List.of(
                          functions
                              .find(key(name))
                              .orElseThrow(
                                  () ->
                                      ErrorCode.QUERY_FUNCTION_NOT_FOUND.withMessage(
                                          "no AQL user function with name '" + name + "' found")));
              doomed.forEach(function -> functions.remove(function.path("_key").asText(), null));
              return Reply.ok(Json.object().put("deletedCount", doomed.size()));
            });
  }

  private static List<JsonNode> within(Documents functions, String namespace) {
    String prefix =
        namespace.isEmpty() || namespace.endsWith("::") ? key(namespace) : key(namespace) + "::";
    return StreamSupport.stream(functions.all().spliterator(), false)
        .filter(function -> function.path("_key").asText().startsWith(prefix))
        .toList();
  }

  private static String key(String name) {
    return name.toUpperCase(Locale.ROOT);
  }
}
