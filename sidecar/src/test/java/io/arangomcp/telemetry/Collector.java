package io.arangomcp.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.arangomcp.testing.Await;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Receives OTLP on loopback, and decodes it with OpenTelemetry's own message classes. */
final class Collector implements AutoCloseable {
  record Received(
      String name, String traceId, String id, String parentId, Map<String, String> attributes) {}

  final List<Received> spans = new CopyOnWriteArrayList<>();
  final Map<String, String> resource = new ConcurrentHashMap<>();
  final Set<String> authorizations = ConcurrentHashMap.newKeySet();
  private final List<String> bodies = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  Collector() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/traces", this::receive);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Every byte that was sent. */
  String everything() {
    return String.join("", bodies);
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      bodies.add(new String(body, UTF_8));
      authorizations.addAll(exchange.getRequestHeaders().getOrDefault("Authorization", List.of()));
      for (var batch : ExportTraceServiceRequest.parseFrom(body).getResourceSpansList()) {
        resource.putAll(map(batch.getResource().getAttributesList()));
        batch.getScopeSpansList().stream()
            .flatMap(scope -> scope.getSpansList().stream())
            .forEach(
                span ->
                    spans.add(
                        new Received(
                            span.getName(),
                            hex(span.getTraceId()),
                            hex(span.getSpanId()),
                            hex(span.getParentSpanId()),
                            map(span.getAttributesList()))));
      }
      exchange.sendResponseHeaders(200, -1);
    }
  }

  private static String hex(ByteString id) {
    return HexFormat.of().formatHex(id.toByteArray());
  }

  private static Map<String, String> map(List<KeyValue> attributes) {
    return attributes.stream()
        .collect(
            Collectors.toMap(
                KeyValue::getKey,
                pair ->
                    pair.getValue().hasIntValue()
                        ? Long.toString(pair.getValue().getIntValue())
                        : pair.getValue().getStringValue()));
  }

  /** The first span of that name under that parent, once it has come. */
  Received child(String parentId, String name) {
    Supplier<Optional<Received>> search =
        () ->
            spans.stream()
                .filter(span -> span.name().equals(name) && span.parentId().equals(parentId))
                .findFirst();
    Await.until("a span " + name + " comes", () -> search.get().isPresent());
    return search.get().orElseThrow();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
