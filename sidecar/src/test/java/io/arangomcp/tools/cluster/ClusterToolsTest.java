package io.arangomcp.tools.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.Simulator;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import io.arangomcp.testkit.ArangoHttp;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Each test has a simulator of its own, so that both kinds of deployment are met in every flavour.
 */
class ClusterToolsTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private ArangoHttp server;
  private McpClient client;

  private void start(boolean cluster) {
    Simulator simulator =
        sandbox.closing(
            Simulator.builder()
                .version(sandbox.simulator().deployment().version())
                .cluster(cluster)
                .rootPassword(sandbox.backend().rootPassword())
                .start());
    server = ArangoHttp.of(simulator.url(), "root", simulator.rootPassword());
    client = sandbox.start("operator", "ARANGO_HOSTS", simulator.url().toString());
    client
        .call(
            "create-collection",
            "collection_name",
            "orders",
            "number_of_shards",
            4,
            "replication_factor",
            2)
        .data();
  }

  private JsonNode distribution() {
    return client
        .call("collection-shard-distribution", "collection_name", "orders")
        .data()
        .path("shard_distribution");
  }

  @Test
  void describesACluster() {
    start(true);
    JsonNode health = client.call("cluster-health").data().path("health");

    assertThat(health.fieldNames()).toIterable().containsExactlyInAnyOrder("ClusterId", "Health");
    assertThat(client.call("cluster-server-role").data().path("role").asText())
        .isEqualTo("COORDINATOR");
    assertThat(
            client
                .call("cluster-server-count")
                .data()
                .at("/server_count/numberOfDBServers")
                .asInt())
        .isEqualTo(3);
    assertThat(Json.strings(client.call("cluster-endpoints").data().path("endpoints")))
        .singleElement()
        .asString()
        .startsWith("tcp://");
    assertThat(client.call("cluster-calculate-imbalance").data().path("imbalance").fieldNames())
        .toIterable()
        .contains("leader", "shards");
    assertThat(distribution().path("numberOfShards").asInt()).isEqualTo(4);
    assertThat(distribution().path("shards"))
        .hasSize(4)
        .allMatch(
            servers -> servers.size() == 2 && health.path("Health").has(servers.path(0).asText()));
    client.call("collection-shard-distribution", "collection_name", "nowhere").error("tool_error");
  }

  @Test
  void givesAServersStatisticsOrSaysThatVersion4HasNone() {
    start(true);

    ToolReply reply = client.call("cluster-server-statistics", "server_id", "PRMR-0001");

    if (sandbox.backend().majorVersion() < 4) {
      assertThat(reply.data().path("statistics").has("system")).isTrue();
      client.call("cluster-server-statistics", "server_id", "nobody").error("400");
    } else {
      assertThat(reply.error("tool_error")).contains("/_admin/metrics");
    }
  }

  @Test
  void changesAClusterOnlyWhenConfirmed() {
    start(true);
    Supplier<String> mode =
        () -> server.get("/_admin/cluster/maintenance").ok().path("result").asText();

    client.call("cluster-rebalance").error("confirmation_required");
    client.call("cluster-toggle-maintenance", "mode", "on").error("confirmation_required");
    client.confirmed("cluster-toggle-maintenance", "mode", "maybe").error("tool_execution_error");
    assertThat(mode.get()).isEqualTo("Normal");

    client.confirmed("cluster-toggle-maintenance", "mode", "on").data();
    assertThat(mode.get()).isEqualTo("Maintenance");
    client.confirmed("cluster-toggle-maintenance", "mode", "off").data();
    assertThat(mode.get()).isEqualTo("Normal");
    JsonNode result =
        client
            .confirmed("cluster-rebalance", "max_moves", 5, "move_leaders", true)
            .data()
            .path("rebalance_result");
    assertThat(client.call("cluster-calculate-imbalance").data().at("/imbalance/leader"))
        .isEqualTo(result.at("/imbalanceAfter/leader"));
  }

  @Test
  void aSingleServerSaysThatItIsOne() {
    start(false);

    assertThat(client.call("cluster-server-role").data().path("role").asText()).isEqualTo("SINGLE");
    assertThat(distribution().path("numberOfShards").isNull()).isTrue();
    for (String tool :
        List.of(
            "cluster-health",
            "cluster-server-count",
            "cluster-endpoints",
            "cluster-calculate-imbalance")) {
      assertThat(client.call(tool).error("tool_error")).contains("not a cluster");
    }
    assertThat(client.confirmed("cluster-rebalance").error("tool_error")).contains("not a cluster");
  }
}
