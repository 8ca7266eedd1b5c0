package io.arangomcp.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class ClusterTest extends SimulatorFixture {
  @Override
  Simulator.Builder configure(Simulator.Builder builder) {
    return builder.cluster(true);
  }

  @Test
  void describesItsServers() {
    JsonNode health = root.get("/_admin/cluster/health").ok().path("Health");

    assertThat(health.findValuesAsText("Role"))
        .containsExactly("Coordinator", "DBServer", "DBServer", "DBServer", "Agent");
    assertThat(root.get("/_admin/server/role").ok().path("role").asText()).isEqualTo("COORDINATOR");
    assertThat(
            root.get("/_admin/cluster/nodeStatistics?ServerID=DBServer0001")
                .ok()
                .at("/http/requestsPost")
                .asInt())
        .isEqualTo(2);
    assertError(root.get("/_admin/cluster/nodeStatistics"), 400, 400);
    assertThat(root.get("/_admin/metrics").text())
        .contains("arangodb_aql_cursors_active{role=\"COORDINATOR\"} 0\n");
  }

  @Test
  void placesEachShardOnAsManyServersAsAskedFor() {
    root.post(
            "/_api/collection",
            json(
                "{'name': 'c', 'numberOfShards': 4, 'replicationFactor': 2, 'shardKeys': ['region']}"))
        .ok();

    assertThat(root.get("/_api/collection/c/shards?details=true").ok().path("shards"))
        .hasSize(4)
        .allSatisfy(servers -> assertThat(servers).hasSize(2).doesNotHaveDuplicates());
    assertError(root.post("/_api/document/c", json("{'_key': 'k'}")), 400, 1466);
  }

  @Test
  void postPlansARebalanceAndPutCarriesItOut() {
    JsonNode options = json("{'version': 1, 'moveLeaders': true}");
    double before = imbalance();

    assertThat(root.post("/_admin/cluster/rebalance", options).ok().at("/result/moves"))
        .isNotEmpty();
    assertThat(imbalance()).isEqualTo(before);
    root.put("/_admin/cluster/rebalance", options).ok();
    assertThat(imbalance()).isLessThan(before);
  }

  @Test
  void maintenanceIsForAdministratorsAndEndsByItself() {
    assertError(user("reader", "ro").put("/_admin/cluster/maintenance", "\"on\""), 403, 403);
    root.put("/_admin/cluster/maintenance", "\"on\"").ok();
    assertThat(root.get("/_admin/cluster/maintenance").ok().path("result").asText())
        .isEqualTo("Maintenance");

    simulator.advanceClock(Duration.ofMinutes(61));
    assertThat(root.get("/_admin/cluster/maintenance").ok().path("result").asText())
        .isEqualTo("Normal");
  }

  @Test
  void aSmartGraphsKeysCarryItsAttribute() {
    root.post(
            "/_api/gharial",
            json(
                "{'name': 'g', 'isSmart': true, 'options': {'smartGraphAttribute': 'region', 'numberOfShards': 3}, 'edgeDefinitions': [{'collection': 'e', 'from': ['v'], 'to': ['v']}]}"))
        .ok();

    assertThat(root.post("/_api/document/v", json("{'region': 'eu'}")).ok().path("_key").asText())
        .startsWith("eu:");
    assertError(root.post("/_api/document/v", json("{'_key': 'k', 'region': 'eu'}")), 400, 4003);
  }

  @Test
  void aTraversalNeedsWithToReachAnotherCollection() {
    root.post("/_api/collection", json("{'name': 'e', 'type': 3}")).ok();
    insert(root, "[{'_key': 'from'}, {'_key': 'to'}]").ok();
    root.post("/_api/document/e", json("{'_from': 'a/from', '_to': 'a/to'}")).ok();
    String traversal = "FOR v IN OUTBOUND 'a/from' e RETURN v._key";

    assertError(root.post("/_api/cursor", Map.of("query", traversal)), 400, 1521);
    assertThat(root.query("WITH a " + traversal)).isEqualTo(json("['to']"));
  }

  private double imbalance() {
    return root.get("/_admin/cluster/rebalance").ok().at("/result/leader/imbalance").asDouble();
  }
}
