package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.auth.Grant;
import io.arangomcp.simulator.auth.User;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.store.Database;
import io.arangomcp.simulator.store.Store;
import java.util.List;
import java.util.Optional;

/** Users and their grants. */
public record UserApi(Store store) {
  public void register(Router router) {
    router.add("GET /_api/user", this::list);
    router.add("POST /_api/user", this::create);
    router.add("GET /_api/user/*", request -> Reply.ok(describe(user(request))));
    router.add("PUT|PATCH /_api/user/*", this::change);
    router.add("DELETE /_api/user/*", this::remove);
    router.add("GET /_api/user/*/database", this::databases);
    router.add(
        "GET /_api/user/*/database/*", request -> level(user(request).level(request.segment(4))));
    router.add(
        "GET /_api/user/*/database/*/*",
        request -> level(user(request).level(request.segment(4), request.segment(5))));
    for (String target : List.of("/_api/user/*/database/*", "/_api/user/*/database/*/*")) {
      router.add("PUT " + target, this::grant);
      router.add("DELETE " + target, this::revoke);
    }
  }

  /** The user whom the path names, if that is the caller or the caller is an administrator. */
  static String selfOrAdministered(Request request) {
    if (!request.segment(2).equals(request.caller().user())) {
      requireAdministrator(request);
    }
    return request.segment(2);
  }

  static void requireAdministrator(Request request) {
    if (!request.caller().isAdministrator()) {
      throw ErrorCode.HTTP_FORBIDDEN.error();
    }
  }

  /** The user with the {@code passwd}, {@code active} and {@code extra} that the body has. */
  static User withAccount(User user, JsonNode body) {
    return user.withAccount(
        body.path("passwd").isTextual() ? body.path("passwd").asText() : user.password(),
        body.path("active").asBoolean(user.active()),
        body.path("extra").isObject() ? body.path("extra") : user.extra());
  }

  private Reply list(Request request) {
    requireAdministrator(request);
    return Reply.result(
        200, Json.array(store.users().all().values().stream().map(UserApi::describe).toList()));
  }

  private Reply create(Request request) {
    requireAdministrator(request);
    JsonNode body = request.json();
    User user = withAccount(User.create(body.path("user").asText(""), ""), body);
    store.users().create(user);
    return Reply.success(201, describe(user));
  }

  private Reply change(Request request) {
    boolean replace = request.method().equals("PUT");
    return Reply.ok(
        describe(
            store
                .users()
                .change(
                    selfOrAdministered(request),
                    user ->
                        withAccount(
                            replace ? user.withAccount("", true, Json.object()) : user,
                            request.json()))));
  }

  private Reply remove(Request request) {
    requireAdministrator(request);
    store.users().remove(request.segment(2));
    return Reply.success(202, Json.object());
  }

  private Reply databases(Request request) {
    User user = user(request);
    ObjectNode result = Json.object();
    for (Database database : store.databases()) {
      String name = database.name();
      if (request.flag("full")) {
        ObjectNode collections =
            result.putObject(name).put("permission", stored(user, name)).putObject("collections");
        database
            .collections()
            .forEach(
                collection ->
                    collections.put(
                        collection.name(), stored(user, name + "/" + collection.name())));
        collections.put("*", stored(user, name + "/*"));
      } else if (user.level(name) != Grant.NONE) {
        result.put(name, user.level(name).text());
      }
    }
    if (request.flag("full")) {
      result.putObject("*").put("permission", user.grants().getOrDefault("*", Grant.NONE).text());
    }
    return Reply.result(200, result);
  }

  private Reply grant(Request request) {
    String target = target(request);
    Grant grant = Grant.of(request.json().path("grant").asText());
    store.users().change(request.segment(2), user -> user.granted(target, grant));
    return Reply.ok(Json.object().put(target, grant.text()));
  }

  private Reply revoke(Request request) {
    String target = target(request);
    store.users().change(request.segment(2), user -> user.withGrants(user.grants().minus(target)));
    return Reply.success(202, Json.object());
  }

  private String target(Request request) {
    requireAdministrator(request);
    List<String> names = request.path().subList(4, request.path().size());
    if (names.size() == 2 && !names.getLast().equals("*")) {
      if (names.getLast().startsWith("_")) {
        throw ErrorCode.BAD_PARAMETER.withMessage("Cannot set rights for system collections");
      }
      store.database(names.getFirst()).collection(names.getLast());
    }
    return String.join("/", names);
  }

  private User user(Request request) {
    return store.users().require(selfOrAdministered(request));
  }

  private static String stored(User user, String target) {
    return Optional.ofNullable(user.grants().get(target)).map(Grant::text).orElse("undefined");
  }

  private static Reply level(Grant grant) {
    return Reply.result(200, TextNode.valueOf(grant.text()));
  }

  private static ObjectNode describe(User user) {
    return Json.object()
        .put("user", user.name())
        .put("active", user.active())
        .set("extra", user.extra());
  }
}
