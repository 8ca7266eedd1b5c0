package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arangomcp.simulator.faults.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class FaultsTest extends SimulatorFixture {
  @Test
  void strikesOnlyTheSelectedRequests() {
    Fault fault = simulator.faults().on("POST", "/_api/document").after(1).times(2).unavailable();

    assertThat(IntStream.range(0, 4).map(_ -> insert(root, "{}").status()))
        .containsExactly(202, 503, 503, 202);
    assertThat(count(root)).isEqualTo(2);
    assertThat(fault.hits()).isEqualTo(2);
  }

  @Test
  void aDroppedRequestWritesNothing() {
    simulator.faults().on("POST", "/_api/document").drop();

    assertThatThrownBy(() -> insert(root, "{}")).isInstanceOf(UncheckedIOException.class);
    assertThat(count(root)).isZero();
  }

  @Test
  void aLostReplyLeavesItsWrite() {
    simulator.faults().on("POST", "/_api/document").loseReply();

    assertThatThrownBy(() -> insert(root, "{}")).isInstanceOf(UncheckedIOException.class);
    assertThat(count(root)).isOne();
  }

  @Test
  void cutsHttp2ConnectionsToo() throws Exception {
    try (HttpClient client = HttpClient.newHttpClient()) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(simulator.url().resolve("/_admin/server/availability"));
      assertThat(client.send(request.build(), HttpResponse.BodyHandlers.discarding()).version())
          .isEqualTo(HttpClient.Version.HTTP_2);
      simulator.faults().onAnyRequest().always().drop();

      assertThatThrownBy(() -> client.send(request.build(), HttpResponse.BodyHandlers.discarding()))
          .isInstanceOf(IOException.class);
    }
  }

  @Test
  void refusesConnectionsUntilToldOtherwise() {
    simulator.faults().refuseConnections();
    assertThatThrownBy(
            () -> new Socket(simulator.url().getHost(), simulator.url().getPort()).close())
        .isInstanceOf(ConnectException.class);

    simulator.faults().acceptConnections();
    assertThat(count(root)).isZero();
  }

  @Test
  void aStalledRequestIsServedOnRelease() {
    Fault stall = simulator.faults().on("POST", "/_api/document").stall();
    var reply = CompletableFuture.supplyAsync(() -> insert(root, "{}"), Thread::startVirtualThread);
    stall.awaitHit();
    assertThat(count(root)).isZero();

    stall.close();
    assertThat(reply.join().status()).isEqualTo(202);
  }

  @Test
  void aRestartKeepsOnlyWhatWasCommitted() {
    insert(root, "{}").ok();
    String id = beginWriting();
    insert(within(id), "{}").ok();

    simulator.faults().restart();
    assertThat(count(root)).isOne();
    assertError(root.get("/_api/transaction/" + id), 404, 1655);
  }
}
