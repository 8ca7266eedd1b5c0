package io.arangomcp.arango;

/** Names a request for metrics and spans, in a word from a fixed set. */
final class RequestLabels {
  private RequestLabels() {}

  static String of(Request request) {
    String[] segments = request.path.split("/", 5);
    if (segments.length < 3 || !segments[1].equals("_api")) {
      return request.path.startsWith("/_") ? "other" : "foxx";
    }
    boolean bare = segments.length == 3;
    return switch (segments[2]) {
      case "cursor" -> bare ? "execute" : "cursor";
      case "explain" -> "explain";
      case "query" -> bare ? "validate" : "other";
      case "version" -> "connect";
      case "document" -> document(request);
      case "transaction" -> "transaction";
      case "gharial" -> "graph";
      case "collection", "database", "index", "view", "analyzer", "user" ->
          definition(request, bare, segments[2]);
      default -> "other";
    };
  }

  private static String document(Request request) {
    return switch (request.method) {
      case "POST" -> "insert";
      case "PATCH" -> "update";
      case "DELETE" -> "delete";
      case "PUT" -> request.parameters.containsKey("onlyget") ? "get" : "replace";
      default -> "get";
    };
  }

  private static String definition(Request request, boolean bare, String kind) {
    return switch (request.method) {
      case "GET" -> bare ? "list" : "properties";
      case "POST" -> "create_" + kind;
      case "DELETE" -> "delete_" + kind;
      default -> "configure";
    };
  }
}
