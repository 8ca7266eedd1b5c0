package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.auth.Grant;
import io.arangomcp.simulator.auth.User;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.store.Database;
import io.arangomcp.simulator.store.Store;
import java.util.function.Predicate;

/** Listing, creating and dropping databases. */
public record DatabaseApi(Store store) {
  public void register(Router router) {
    router.add("GET /_api/database/current", DatabaseApi::current);
    router.add(
        "GET /_api/database/user",
        request -> names(database -> request.caller().level(database) != Grant.NONE));
    router.add(
        "GET /_api/database",
        request -> {
          requireSystem(request);
          return names(_ -> true);
        });
    router.add("POST /_api/database", this::create);
    router.add(
        "DELETE /_api/database/*",
        request -> {
          requireSystem(request);
          request.requireAdministrate();
          store.dropDatabase(request.segment(2));
          return Reply.result(200, BooleanNode.TRUE);
        });
  }

  private Reply names(Predicate<String> visible) {
    return Reply.result(
        200, Json.array(store.databases().stream().map(Database::name).filter(visible).toList()));
  }

  private Reply create(Request request) {
    requireSystem(request);
    request.requireAdministrate();
    JsonNode body = request.json();
    String name = body.path("name").isTextual() ? body.path("name").asText() : "";
    store.createDatabase(name, body.path("options"));
    for (JsonNode given : body.path("users")) {
      String user = given.path(given.has("username") ? "username" : "user").asText();
      if (store.users().find(user).isEmpty()) {
        store.users().create(UserApi.withAccount(User.create(user, ""), given));
      }
      store
          .users()
          .change(user, account -> account.granted(name, Grant.RW).granted(name + "/*", Grant.RW));
    }
    request.caller().own(name);
    request.caller().own(name + "/*");
    return Reply.result(201, BooleanNode.TRUE);
  }

  private static Reply current(Request request) {
    Database database = request.database();
    ObjectNode info =
        Json.object()
            .put("id", Long.toString(database.id()))
            .put("name", database.name())
            .put("isSystem", database.isSystem());
    if (!request.deployment().isVersion4()) {
      info.put("path", "none");
    }
    if (request.deployment().cluster()) {
      Json.copyPresent(
          database.options(),
          info.put("sharding", "").put("replicationFactor", 1).put("writeConcern", 1),
          "sharding replicationFactor writeConcern");
    }
    return Reply.result(200, info);
  }

  private static void requireSystem(Request request) {
    if (!request.database().isSystem()) {
      throw ErrorCode.USE_SYSTEM_DATABASE.error();
    }
  }
}
