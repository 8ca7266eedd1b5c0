package io.arangomcp.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * An OpenAI-compatible endpoint on loopback, so that the tour needs no key. It counts runs of three
 * letters: it forgives a misspelling, but knows nothing of meaning.
 */
final class ToyEmbeddings implements AutoCloseable {
  private static final int DIMENSION = 512;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpServer server;

  ToyEmbeddings() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/embeddings", ToyEmbeddings::answer);
    server.start();
  }

  static int[] vector(String text) {
    String letters = text.toLowerCase(Locale.ROOT).replaceAll("\\W+", " ");
    int[] counts = new int[DIMENSION];
    for (int end = 3; end <= letters.length(); end++) {
      counts[Math.floorMod(letters.substring(end - 3, end).hashCode(), DIMENSION)]++;
    }
    return counts;
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode texts = JSON.readTree(exchange.getRequestBody()).path("input");
      List<Map<String, int[]>> data =
          texts.valueStream().map(text -> Map.of("embedding", vector(text.asText()))).toList();
      exchange.sendResponseHeaders(200, 0);
      JSON.writeValue(exchange.getResponseBody(), Map.of("data", data));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
