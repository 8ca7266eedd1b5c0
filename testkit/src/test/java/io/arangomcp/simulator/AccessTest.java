package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testkit.ArangoHttp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

final class AccessTest extends SimulatorFixture {
  @Test
  void refusesStrangersWithoutSayingWhichDatabasesExist() {
    assertError(root.as("root", "wrong").get("/_api/version"), 401, 11);
    assertError(user("nobody", "none").database("missing").get("/_api/version"), 401, 11);
    assertError(root.database("missing").get("/_api/version"), 404, 1228);
  }

  @Test
  void enforcesGrantsOnDatabasesAndCollections() {
    ArangoHttp reader = user("reader", "ro");
    root.put("/_api/user/reader/database/_system/b", Map.of("grant", "none")).ok();

    assertThat(count(reader)).isZero();
    assertError(insert(reader, "{}"), 403, 1004);
    assertError(reader.get("/_api/document/b/k"), 403, 11);
    assertError(reader.post("/_api/cursor", Map.of("query", "RETURN DOCUMENT('b/k')")), 403, 11);
    assertError(reader.delete("/_api/collection/a"), 403, 11);
    assertError(reader.get("/_api/user/root"), 403, 403);
    assertThat(reader.get("/_api/collection?excludeSystem=true").ok().findValuesAsText("name"))
        .containsExactly("a");
  }

  @Test
  void closesTheUsersCollectionEvenToRoot() {
    assertError(root.get("/_api/document/_users/1"), 403, 11);
  }

  @Test
  void sessionTokensLastAnHour() {
    String token =
        ArangoHttp.anonymous(simulator.url())
            .post("/_open/auth", json("{'username': 'root', 'password': 'secret'}"))
            .ok()
            .path("jwt")
            .asText();
    ArangoHttp session = root.header("authorization", "bearer " + token);

    session.get("/_api/version").ok();
    simulator.advanceClock(Duration.ofMinutes(61));
    assertError(session.get("/_api/version"), 401, 11);
  }

  @Test
  void anAccessTokenStandsInForThePasswordUntilDeleted() {
    JsonNode token =
        root.post(
                "/_api/token/root",
                Map.of(
                    "name",
                    "t",
                    "valid_until",
                    simulator.clock().instant().getEpochSecond() + 3600))
            .ok();
    ArangoHttp holder = root.as("root", token.path("token").asText());

    holder.get("/_api/version").ok();
    root.delete("/_api/token/root/" + token.path("id")).ok();
    assertError(holder.get("/_api/version"), 401, 11);
  }

  @Test
  void showsEachRequestToAListener() {
    List<ReceivedRequest> seen = new CopyOnWriteArrayList<>();
    try (var _ = simulator.onRequest(seen::add)) {
      root.database("_system").post("/_api/document/a?silent=true", "{}").ok();
    }
    count(root);

    assertThat(seen)
        .singleElement()
        .extracting(
            ReceivedRequest::route,
            ReceivedRequest::parameters,
            ReceivedRequest::body,
            ReceivedRequest::user)
        .containsExactly("/_api/document/a", Map.of("silent", "true"), "{}", "root");
  }
}
