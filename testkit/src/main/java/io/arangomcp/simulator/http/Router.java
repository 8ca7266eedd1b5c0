package io.arangomcp.simulator.http;

import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds the handler for a request. The first route added that matches wins. */
public final class Router {
  private record Route(
      List<String> methods, List<String> pattern, Function<Request, Reply> handler) {
    boolean matches(Request request) {
      List<String> path = request.path();
      boolean open = pattern.getLast().equals("**");
      int fixed = open ? pattern.size() - 1 : pattern.size();
      return (methods.contains("*") || methods.contains(request.method()))
          && (open ? path.size() >= fixed : path.size() == fixed)
          && IntStream.range(0, fixed)
              .allMatch(i -> pattern.get(i).equals("*") || pattern.get(i).equals(path.get(i)));
    }
  }

  private final List<Route> routes = new ArrayList<>();
  private Function<Request, Reply> services = Router::unknownPath;

  /**
   * Adds a route such as {@code "GET|HEAD /_api/view/*"}. A star stands for any method or any one
   * segment, and a last segment of two stars for any remainder.
   */
  public void add(String route, Function<Request, Reply> handler) {
    String[] parts = route.split(" /", 2);
    routes.add(
        new Route(List.of(parts[0].split("\\|", -1)), List.of(parts[1].split("/", -1)), handler));
  }

  /** Sets the handler of the paths that do not begin with an underscore, where Foxx mounts. */
  public void services(Function<Request, Reply> handler) {
    services = handler;
  }

  /** Serves a request with its caller's rights; a {@link SimulatedError} becomes its reply. */
  public Reply dispatch(Request request) {
    try {
      for (Route route : routes) {
        if (route.matches(request)) {
          return route.handler().apply(request);
        }
      }
      if (request.path().isEmpty() || request.segment(0).startsWith("_")) {
        throw SimulatedError.notImplemented(
            request.method() + " /" + String.join("/", request.path()));
      }
      return services.apply(request);
    } catch (SimulatedError e) {
      return Reply.error(e);
    }
  }

  public static Reply unknownPath(Request request) {
    return Reply.error(
        ErrorCode.HTTP_NOT_FOUND.withMessage(
            "unknown path '/" + String.join("/", request.path()) + "'"));
  }
}
