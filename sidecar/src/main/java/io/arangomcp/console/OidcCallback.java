package io.arangomcp.console;

import io.helidon.http.ServerResponseHeaders;
import io.helidon.security.providers.oidc.OidcFeature;
import io.helidon.security.providers.oidc.common.OidcConfig;
import io.helidon.webserver.http.Handler;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/**
 * Helidon's handler of the issuer's callback, as a function from a request to the headers that it
 * would answer with. Helidon offers it only as a route that sends the tokens to the browser, so it
 * is given a router and a response that merely take notes.
 */
final class OidcCallback {
  private final Handler handler;

  OidcCallback(OidcConfig config) {
    List<Handler> routed = new ArrayList<>();
    OidcFeature.create(config)
        .setup(
            standIn(
                HttpRouting.Builder.class,
                (router, method, arguments) -> {
                  if (method.getName().equals("get") && config.redirectUri().equals(arguments[0])) {
                    routed.addAll(List.of((Handler[]) arguments[1]));
                  }
                  return router;
                }));
    handler = routed.getFirst();
  }

  ServerResponseHeaders answer(ServerRequest request) {
    ServerResponseHeaders headers = ServerResponseHeaders.create();
    try {
      handler.handle(
          request,
          standIn(
              ServerResponse.class,
              (response, method, _) -> method.getName().equals("headers") ? headers : response));
    } catch (Exception e) {
      throw new IllegalStateException("The callback could not be handled.", e);
    }
    return headers;
  }

  private static <T> T standIn(Class<T> type, InvocationHandler notes) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, notes));
  }
}
