package io.arangomcp.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testkit.ArangoHttp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A fresh simulator for each test, with the collections {@code a} and {@code b}. */
abstract class SimulatorFixture {
  Simulator simulator;
  ArangoHttp root;

  Simulator.Builder configure(Simulator.Builder builder) {
    return builder;
  }

  @BeforeEach
  void start() {
    simulator = configure(Simulator.builder().rootPassword("secret")).start();
    root = ArangoHttp.of(simulator.url(), "root", "secret");
    root.post("/_api/collection", json("{'name': 'a'}")).ok();
    root.post("/_api/collection", json("{'name': 'b'}")).ok();
  }

  @AfterEach
  void stop() {
    simulator.close();
  }

  /** JSON written with single quotes. */
  static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"').getBytes(UTF_8));
  }

  static void assertError(ArangoHttp.Reply reply, int status, int errorNum) {
    assertThat(List.of(reply.status(), reply.errorNum()))
        .as(reply.toString())
        .containsExactly(status, errorNum);
  }

  static ArangoHttp.Reply insert(ArangoHttp http, String documents) {
    return http.post("/_api/document/a", json(documents));
  }

  static int count(ArangoHttp http) {
    return http.get("/_api/collection/a/count").ok().path("count").asInt();
  }

  String begin(String options) {
    return root.post("/_api/transaction/begin", json(options)).ok().at("/result/id").asText();
  }

  String beginWriting() {
    return begin("{'collections': {'write': 'a'}}");
  }

  ArangoHttp within(String transaction) {
    return root.header("x-arango-trx-id", transaction);
  }

  ArangoHttp user(String name, String grantOnSystem) {
    root.post("/_api/user", Map.of("user", name, "passwd", "pw")).ok();
    root.put("/_api/user/" + name + "/database/_system", Map.of("grant", grantOnSystem)).ok();
    return root.as(name, "pw");
  }

  /** Sends a request that will wait, and moves the clock a second at a time until it gives up. */
  ArangoHttp.Reply outwait(Supplier<ArangoHttp.Reply> request, Duration limit) {
    CompletableFuture<ArangoHttp.Reply> reply =
        CompletableFuture.supplyAsync(request, Thread::startVirtualThread);
    Conditions.await(
        () -> {
          simulator.advanceClock(limit.dividedBy(50));
          return reply.isDone();
        });
    return reply.join();
  }
}
